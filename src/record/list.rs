//! A list that only grows, and whose copies share their items.
//!
//! The session owns the run in progress, and hands the player a copy of it for each frame that is
//! drawn. With a plain `Vec`, a long run would be copied whole many times a second.

use std::ops::{Index, Range};
use std::sync::Arc;

/// Adding to a list that has been copied costs one copy of at most this many items.
const CHUNK: usize = 512;

#[derive(Clone, Debug)]
pub struct SharedList<T> {
    /// All but the last are full.
    chunks: Vec<Arc<Vec<T>>>,
    len: usize,
}

impl<T> SharedList<T> {
    pub const fn new() -> Self {
        Self {
            chunks: Vec::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn last(&self) -> Option<&T> {
        self.chunks.last()?.last()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.all().iter()
    }

    pub fn all(&self) -> Slice<'_, T> {
        Slice {
            chunks: &self.chunks,
            start: 0,
            end: self.len,
        }
    }
}

impl<T: Clone> SharedList<T> {
    pub fn push(&mut self, item: T) {
        match self.chunks.last_mut() {
            Some(last) if last.len() < CHUNK => Arc::make_mut(last).push(item),
            _ => self.chunks.push(Arc::new(vec![item])),
        }
        self.len += 1;
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Extend<T> for SharedList<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            self.push(item);
        }
    }
}

impl<T: Clone> FromIterator<T> for SharedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::new();
        list.extend(items);
        list
    }
}

impl<T> Index<usize> for SharedList<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

/// Some consecutive items of a [`SharedList`]. Its methods do what those of a slice do.
#[derive(Debug)]
pub struct Slice<'a, T> {
    chunks: &'a [Arc<Vec<T>>],
    start: usize,
    end: usize,
}

impl<T> Clone for Slice<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Index<usize> for Slice<'_, T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        let at = self.start + index;
        assert!(at < self.end, "{index} is past the end of the slice");
        &self.chunks[at / CHUNK][at % CHUNK]
    }
}

impl<T> Copy for Slice<'_, T> {}

impl<'a, T> Slice<'a, T> {
    pub fn empty() -> Self {
        Self {
            chunks: &[],
            start: 0,
            end: 0,
        }
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn get(self, index: usize) -> Option<&'a T> {
        if index >= self.len() {
            return None;
        }
        let at = self.start + index;
        Some(&self.chunks[at / CHUNK][at % CHUNK])
    }

    pub fn first(self) -> Option<&'a T> {
        self.get(0)
    }

    pub fn last(self) -> Option<&'a T> {
        self.get(self.len().checked_sub(1)?)
    }

    /// The items at these positions. A range that reaches past the end is cut there.
    pub fn range(self, range: Range<usize>) -> Self {
        let end = self.start + range.end.min(self.len());
        Self {
            chunks: self.chunks,
            start: end.min(self.start + range.start),
            end,
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a T> + Clone {
        let chunk_numbers = self.start / CHUNK..self.end.div_ceil(CHUNK);
        chunk_numbers.flat_map(move |number| {
            let chunk = &self.chunks[number];
            let offset = number * CHUNK;
            let first = self.start.saturating_sub(offset);
            let end = chunk.len().min(self.end - offset);
            &chunk[first..end]
        })
    }

    /// How many items there are before the first for which `is_before` is false. All those for
    /// which it is true must come first.
    pub fn partition_point(self, is_before: impl Fn(&T) -> bool) -> usize {
        let mut low = 0;
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle).is_some_and(&is_before) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_its_items_while_the_list_grows() {
        let mut list: SharedList<usize> = (0..CHUNK + 3).collect();
        let copy = list.clone();

        list.push(0);

        assert!(copy.iter().copied().eq(0..CHUNK + 3));
        assert_eq!(list.last(), Some(&0));
        assert!(Arc::ptr_eq(&list.chunks[0], &copy.chunks[0]));
    }

    #[test]
    fn a_slice_behaves_as_that_of_a_vec_does() {
        let plain: Vec<usize> = (0..2 * CHUNK + 7).collect();
        let list: SharedList<usize> = plain.iter().copied().collect();
        let edges = [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 2 * CHUNK, plain.len()];

        for start in edges {
            for end in edges.into_iter().filter(|end| *end >= start) {
                let slice = list.all().range(start..end);
                let expected = &plain[start..end];

                assert!(slice.iter().eq(expected));
                assert!(slice.iter().rev().eq(expected.iter().rev()));
                assert_eq!(slice.last(), expected.last());
                assert_eq!(
                    slice.partition_point(|item| *item < CHUNK),
                    expected.partition_point(|item| *item < CHUNK)
                );
            }
        }
    }
}
