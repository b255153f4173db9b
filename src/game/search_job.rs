//! A search, divided into steps that can be scheduled one at a time.

/// A step calls this now and then, and ends early once it returns false.
pub type IsWanted<'a> = &'a dyn Fn() -> bool;

/// The result of a search, or the next step towards it. A step does the work of one `hard` move at
/// most, and whoever holds the job chooses when and on which thread to run it.
pub enum SearchJob<T> {
    Done(T),
    Step {
        /// The step's budget, in moves tried.
        work: u32,
        run: Box<dyn FnOnce(IsWanted) -> SearchJob<T> + Send>,
    },
}

impl<T: 'static> SearchJob<T> {
    pub fn step(work: u32, run: impl FnOnce(IsWanted) -> SearchJob<T> + Send + 'static) -> Self {
        SearchJob::Step { work, run: Box::new(run) }
    }

    pub fn map<U: 'static>(self, convert: fn(T) -> U) -> SearchJob<U> {
        match self {
            SearchJob::Done(result) => SearchJob::Done(convert(result)),
            SearchJob::Step { work, run } => {
                SearchJob::step(work, move |is_wanted| run(is_wanted).map(convert))
            }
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
