//! A search that has yet to run, so that whoever holds it can choose when and on which thread.

/// A search calls this now and then, and ends early once it returns false.
pub type IsWanted<'a> = &'a dyn Fn() -> bool;

/// A result, or the search for it.
pub enum SearchJob<T> {
    Done(T),
    Pending(SearchKind, Box<dyn FnOnce(IsWanted) -> T + Send>),
}

/// A search has to wait only for others of its kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SearchKind {
    /// A move below level 8, which takes less than a millisecond.
    Quick,
    /// A move of level 8, a hint or an analysis.
    Position,
    Review,
}

impl SearchKind {
    pub const ALL: [SearchKind; 3] = [SearchKind::Quick, SearchKind::Position, SearchKind::Review];
}

impl<T: 'static> SearchJob<T> {
    pub fn pending(kind: SearchKind, run: impl FnOnce(IsWanted) -> T + Send + 'static) -> Self {
        SearchJob::Pending(kind, Box::new(run))
    }

    pub fn map<U: 'static>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> SearchJob<U> {
        match self {
            SearchJob::Done(result) => SearchJob::Done(convert(result)),
            SearchJob::Pending(kind, run) => {
                SearchJob::pending(kind, move |is_wanted| convert(run(is_wanted)))
            }
        }
    }

    /// The result, if it needs no search.
    pub fn result(self) -> Option<T> {
        match self {
            SearchJob::Done(result) => Some(result),
            SearchJob::Pending(..) => None,
        }
    }

    /// Searches on the calling thread.
    pub fn finish(self) -> T {
        match self {
            SearchJob::Done(result) => result,
            SearchJob::Pending(_, run) => run(&|| true),
        }
    }
}
