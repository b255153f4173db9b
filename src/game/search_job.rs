//! A search, divided into steps that can be scheduled one at a time.

/// A step calls this now and then, and ends early once it returns false.
pub type IsWanted<'a> = &'a dyn Fn() -> bool;

/// The result of a search, or the next step towards it. A step does the work of one `hard` move at
/// most, and whoever holds the job chooses when and on which thread to run it.
pub enum SearchJob<T> {
    Done(T),
    Step {
        /// What the scheduler charges for the step, in moves tried.
        work: u32,
        /// How much of the job the earlier steps have done, from 0 to 100.
        progress: u8,
        run: Box<dyn FnOnce(IsWanted) -> SearchJob<T> + Send>,
    },
}

impl<T: 'static> SearchJob<T> {
    /// A job with no progress yet.
    pub fn step(work: u32, run: impl FnOnce(IsWanted) -> SearchJob<T> + Send + 'static) -> Self {
        SearchJob::Step { work, progress: 0, run: Box::new(run) }
    }

    pub fn map<U: 'static>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> SearchJob<U> {
        match self {
            SearchJob::Done(result) => SearchJob::Done(convert(result)),
            SearchJob::Step { work, progress, run } => {
                let run = Box::new(move |is_wanted: IsWanted| run(is_wanted).map(convert));
                SearchJob::Step { work, progress, run }
            }
        }
    }

    pub fn progress(&self) -> u8 {
        match self {
            SearchJob::Done(_) => 100,
            SearchJob::Step { progress, .. } => *progress,
        }
    }

    /// The result, if no step is left to run.
    pub fn result(self) -> Option<T> {
        match self {
            SearchJob::Done(result) => Some(result),
            SearchJob::Step { .. } => None,
        }
    }

    /// Runs every step on the calling thread.
    pub fn finish(self) -> T {
        match self {
            SearchJob::Done(result) => result,
            SearchJob::Step { run, .. } => run(&|| true).finish(),
        }
    }
}
