//! Long lists, a page at a time.

use super::{AccountRefusal, Refusal};

/// One page of a list.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub items: Vec<T>,
    /// How many items the earlier pages have.
    pub skipped: usize,
    /// From 1.
    pub number: usize,
    pub pages: usize,
}

#[derive(Clone, Copy)]
pub struct PageRequest {
    /// From 1.
    pub number: usize,
    pub size: usize,
}

impl PageRequest {
    /// This page of `all`. An empty list has one page.
    pub fn of<T>(self, all: impl ExactSizeIterator<Item = T>) -> Result<Paged<T>, Refusal> {
        let PageRequest { number, size } = self;
        let pages = all.len().div_ceil(size).max(1);
        if !(1..=pages).contains(&number) {
            return Err(AccountRefusal::NoSuchPage(pages).into());
        }
        let skipped = (number - 1) * size;
        Ok(Paged { items: all.skip(skipped).take(size).collect(), skipped, number, pages })
    }
}

impl<T> Paged<T> {
    /// Converts the items, and leaves out those that give `None`.
    pub fn filter_map<U>(self, convert: impl FnMut(T) -> Option<U>) -> Paged<U> {
        let Paged { items, skipped, number, pages } = self;
        Paged { items: items.into_iter().filter_map(convert).collect(), skipped, number, pages }
    }

    /// Each item with its place in the whole list, from 1.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, &T)> {
        (self.skipped + 1..).zip(&self.items)
    }
}
