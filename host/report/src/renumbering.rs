//! Sorting things that others refer to by their index.

/// The items in order, and for each old index its new one.
pub fn sorted<T, K: Ord>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> (Vec<T>, Vec<u32>) {
    let mut numbered: Vec<_> = items.into_iter().enumerate().collect();
    numbered.sort_by_cached_key(|(_, item)| key(item));
    let mut places = vec![0; numbered.len()];
    for (&(index, _), place) in numbered.iter().zip(0..) {
        places[index] = place;
    }
    (numbered.into_iter().map(|(_, item)| item).collect(), places)
}
