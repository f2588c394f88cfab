//! Things in the order that they were first seen, found by key.

use std::collections::HashMap;
use std::hash::Hash;

pub struct Register<K, T> {
    indices: HashMap<K, u32>,
    pub items: Vec<T>,
}

impl<K, T> Default for Register<K, T> {
    fn default() -> Self {
        Self {
            indices: HashMap::new(),
            items: Vec::new(),
        }
    }
}

impl<K: Hash + Eq, T> Register<K, T> {
    /// The index of the item with this key, and the item, which is made if need be.
    pub fn entry(&mut self, key: K, new: impl FnOnce() -> T) -> (u32, &mut T) {
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.items.push(new());
            self.items.len() as u32 - 1
        });
        (index, &mut self.items[index as usize])
    }

    pub fn into_keys(self) -> Vec<K> {
        let mut keys = Vec::from_iter(self.indices);
        keys.sort_unstable_by_key(|&(_, index)| index);
        keys.into_iter().map(|(key, _)| key).collect()
    }
}

/// The items in order, and for each old index its new one.
pub fn sorted<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K) -> (Vec<T>, Vec<u32>) {
    let mut numbered: Vec<_> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, item)| key(item));
    let mut places = vec![0; numbered.len()];
    for (&(index, _), place) in numbered.iter().zip(0..) {
        places[index] = place;
    }
    (numbered.into_iter().map(|(_, item)| item).collect(), places)
}
