//! Maps for the look-ups that a sync makes for every file, where comparing long paths in a tree is
//! the main cost. They iterate in the order of insertion and have no random seed, so they cannot
//! make output vary.

use foldhash::fast::FixedState;

pub(crate) type Lookup<K, V> = indexmap::IndexMap<K, V, FixedState>;
pub(crate) type LookupSet<T> = indexmap::IndexSet<T, FixedState>;
