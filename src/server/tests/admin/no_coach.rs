use super::*;

const OFF: &str = "Hints, reviews and analyses are off on this server.";

#[tokio::test(start_paused = true)]
async fn every_way_to_advice_is_refused_and_none_is_offered() {
    let world = World::with(Config { has_coach: false, ..Config::DEFAULT });
    let mut player = world.menu("bot hard\n1").await;
    let mut offers = player.ask("help").await;
    for line in ["hint", "analyze", "analyze from 15", "analyze ultimate from 55", "review"] {
        player.is_told(line, &[OFF]).await;
    }
    offers += &player.is_told("2\n4", &[O_WINS]).await;
    let link = "http://localhost/#standard=14253";
    for line in ["review", "review from 14253", link, "retry", "analyze X___O___X", "help hint"] {
        player.is_told(line, &[OFF]).await;
    }
    offers += &player.ask("help\nhelp all\nmoves\nstyle screen").await;
    assert!(
        !["hint", "review", "analyze", "retry"].iter().any(|it| offers.contains(it)),
        "{offers}"
    );
    let mut program = world.browser("bot").await;
    assert_eq!(program.object("hint", "error").await["reason"], "coach_is_off");
    assert_eq!(program.object("info", "info").await["coach"], false);
}
