//! An answer that may take a while to work out.

/// Asked now and then during a step, which ends early once this says no.
pub type IsWanted<'a> = &'a dyn Fn() -> bool;

/// The answer, or the next step towards it. No step takes much more than a quarter of a second, and
/// whoever holds the thought chooses when and on which thread to take it.
pub enum Thought<T> {
    Done(T),
    Step(Box<dyn FnOnce(IsWanted) -> Thought<T> + Send>),
}

impl<T: 'static> Thought<T> {
    pub fn step(step: impl FnOnce(IsWanted) -> Thought<T> + Send + 'static) -> Thought<T> {
        Thought::Step(Box::new(step))
    }

    pub fn map<U: 'static>(self, convert: fn(T) -> U) -> Thought<U> {
        match self {
            Thought::Done(answer) => Thought::Done(convert(answer)),
            Thought::Step(step) => Thought::step(move |is_wanted| step(is_wanted).map(convert)),
        }
    }

    /// The answer, if it needs no step.
    pub fn now(self) -> Option<T> {
        match self {
            Thought::Done(answer) => Some(answer),
            Thought::Step(_) => None,
        }
    }

    /// Takes every step, here and now.
    pub fn finish(self) -> T {
        match self {
            Thought::Done(answer) => answer,
            Thought::Step(step) => step(&|| true).finish(),
        }
    }
}
