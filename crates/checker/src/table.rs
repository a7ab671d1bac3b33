//! Rows addressed by four-byte typed indices, which keep a long history small in memory.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// The position of a `T` in its table. An `Option` of it is no larger.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub fn new(index: usize) -> Self {
        let number = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
        Self(number.expect("a history has fewer than 2^32 entries"), PhantomData)
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

// Deriving these would demand the same traits of `T`.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// A `V` for each `K`. With one parameter it holds the rows themselves.
pub struct Table<K, V = K>(Vec<V>, PhantomData<fn() -> K>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K, V> Table<K, V> {
    pub fn push(&mut self, row: V) -> Id<K> {
        self.0.push(row);
        Id::new(self.0.len() - 1)
    }

    pub fn rows(&self) -> &[V] {
        &self.0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<K>, &V)> + Clone {
        self.0.iter().enumerate().map(|(index, row)| (Id::new(index), row))
    }

    /// A column beside this table, with `value` in every row.
    pub fn column<W: Clone>(&self, value: W) -> Table<K, W> {
        Table(vec![value; self.0.len()], PhantomData)
    }
}

impl<K, V> Index<Id<K>> for Table<K, V> {
    type Output = V;

    fn index(&self, id: Id<K>) -> &V {
        &self.0[id.index()]
    }
}

impl<K, V> IndexMut<Id<K>> for Table<K, V> {
    fn index_mut(&mut self, id: Id<K>) -> &mut V {
        &mut self.0[id.index()]
    }
}

const PAGE: u64 = 16;

/// Finds rows by the numbers that a history gives them. Those mostly run in sequence, so
/// neighbours share a page, and the hash table stays small enough for the processor's cache.
pub struct Lookup<T> {
    directory: FxHashMap<(u16, u64), u32>,
    pages: Vec<[Option<Id<T>>; PAGE as usize]>,
    /// The last page that was added to, which is usually the next as well.
    recent: Option<((u16, u64), u32)>,
}

impl<T> Default for Lookup<T> {
    fn default() -> Self {
        Self { directory: FxHashMap::default(), pages: Vec::new(), recent: None }
    }
}

impl<T> Lookup<T> {
    pub fn get(&self, scope: u16, number: u64) -> Option<Id<T>> {
        let page = *self.directory.get(&(scope, number / PAGE))?;
        self.pages[page as usize][(number % PAGE) as usize]
    }

    #[inline]
    pub fn get_or_add(&mut self, scope: u16, number: u64, add: impl FnOnce() -> Id<T>) -> Id<T> {
        let page = match self.recent {
            Some((name, page)) if name == (scope, number / PAGE) => page,
            _ => self.turn_to((scope, number / PAGE)),
        };
        *self.pages[page as usize][(number % PAGE) as usize].get_or_insert_with(add)
    }

    fn turn_to(&mut self, name: (u16, u64)) -> u32 {
        let page = *self.directory.entry(name).or_insert_with(|| {
            self.pages.push([None; PAGE as usize]);
            (self.pages.len() - 1) as u32
        });
        self.recent = Some((name, page));
        page
    }
}

/// Values gathered under each `K`, in the order given, in one allocation.
pub struct Groups<K, V> {
    starts: Vec<u32>,
    values: Vec<V>,
    key: PhantomData<fn() -> K>,
}

impl<K, V: Copy> Groups<K, V> {
    pub fn new<W>(keys: &Table<K, W>, pairs: impl Iterator<Item = (Id<K>, V)> + Clone) -> Self {
        let mut starts = vec![0u32; keys.0.len() + 2];
        pairs.clone().for_each(|(key, _)| starts[key.index() + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let total = starts[starts.len() - 1] as usize;
        let mut values = pairs.clone().next().map_or(Vec::new(), |(_, value)| vec![value; total]);
        pairs.for_each(|(key, value)| {
            let next = &mut starts[key.index() + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        Self { starts, values, key: PhantomData }
    }

    pub fn sort_each_by_key<S: Ord>(&mut self, key: impl Fn(&V) -> S) {
        for bounds in self.starts.windows(2) {
            self.values[bounds[0] as usize..bounds[1] as usize].sort_by_key(&key);
        }
    }
}

impl<K, V> Index<Id<K>> for Groups<K, V> {
    type Output = [V];

    fn index(&self, id: Id<K>) -> &[V] {
        &self.values[self.starts[id.index()] as usize..self.starts[id.index() + 1] as usize]
    }
}
