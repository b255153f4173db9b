//! Bytes that wait to be sent, in chunks.
//!
//! A single buffer would be reallocated as it grew. With thousands of clients behind at once, that
//! fragments the heap enough to double the memory used.

use std::mem;

/// Once a chunk is this long, new output starts another.
const CHUNK: usize = 2 * 1024;
/// Room for the output of any move of the standard game.
const INITIAL_CAPACITY: usize = 896;

#[derive(Default)]
pub struct ByteQueue {
    /// Oldest first. None is empty.
    earlier: Vec<Vec<u8>>,
    last: Vec<u8>,
}

impl ByteQueue {
    pub fn len(&self) -> usize {
        self.earlier.iter().map(Vec::len).sum::<usize>() + self.last.len()
    }

    /// The buffer to append to.
    pub fn back(&mut self) -> &mut Vec<u8> {
        if self.last.len() >= CHUNK {
            self.shrink();
            self.earlier.push(mem::take(&mut self.last));
        }
        if self.last.capacity() == 0 {
            self.last = Vec::with_capacity(INITIAL_CAPACITY);
        }
        &mut self.last
    }

    /// Frees the spare capacity by copying, since `shrink_to_fit` would fragment the heap.
    pub fn shrink(&mut self) {
        if self.last.len() < self.last.capacity() {
            self.last = self.last.clone();
        }
    }

    pub fn prepend(&mut self, bytes: Vec<u8>) {
        if !bytes.is_empty() {
            self.earlier.insert(0, bytes);
        }
    }

    /// The first chunk, which is empty only if the queue is.
    pub fn front(&self) -> &[u8] {
        self.earlier.first().unwrap_or(&self.last)
    }

    /// Removes `count` bytes of the first chunk. An empty queue holds no memory.
    pub fn consume(&mut self, count: usize) {
        match self.earlier.first_mut() {
            None if count == self.last.len() => *self = ByteQueue::default(),
            Some(first) if count == first.len() => _ = self.earlier.remove(0),
            first => _ = first.unwrap_or(&mut self.last).drain(..count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_leave_in_order_and_a_full_chunk_never_moves() {
        let (mut queue, bytes) =
            (ByteQueue::default(), Vec::from_iter((0..=250).cycle().take(9000)));
        bytes[3..3000].chunks(700).for_each(|part| queue.back().extend(part));
        let first_chunk = queue.front().as_ptr();
        bytes[3000..].chunks(700).for_each(|part| queue.back().extend(part));
        assert_eq!(queue.front().as_ptr(), first_chunk);

        queue.prepend(bytes[..3].to_vec());
        queue.prepend(Vec::new());
        let mut sent = Vec::<u8>::new();
        while let count @ 1.. = queue.front().len().min(999) {
            assert_eq!(queue.len(), bytes.len() - sent.len());
            sent.extend(&queue.front()[..count]);
            queue.consume(count);
        }
        assert_eq!(sent, bytes);
        assert_eq!(queue.last.capacity() + queue.earlier.capacity(), 0);
    }
}
