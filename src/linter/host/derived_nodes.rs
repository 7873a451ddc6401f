//! Nodes that are made while rules run, such as the matches of `findAll`, and kept so that they can be blamed.

use std::cell::RefCell;
use std::collections::BTreeMap;

use elsa::FrozenMap;

use crate::source::Span;
use crate::value::Node;

/// The address of the node that others were made from, and the parts of it that they are.
pub type DerivedKey = (usize, Vec<Span>);

#[derive(Default)]
pub struct DerivedNodes {
    lists: FrozenMap<DerivedKey, Box<[Node]>>,
    /// The first and the last address of each list.
    addresses: RefCell<BTreeMap<usize, usize>>,
}

impl DerivedNodes {
    /// Each evaluation of an expression gets the same nodes.
    pub fn get_or_make(&self, key: DerivedKey, make: impl FnOnce() -> Vec<Node>) -> &[Node] {
        self.lists.get(&key).unwrap_or_else(|| {
            let nodes = self.lists.insert(key, make().into());
            let addresses = nodes.as_ptr_range();
            self.addresses.borrow_mut().insert(addresses.start.addr(), addresses.end.addr());
            nodes
        })
    }

    pub fn contains(&self, node: &Node) -> bool {
        let address = std::ptr::from_ref(node).addr();
        self.addresses.borrow().range(..=address).next_back().is_some_and(|(_, &end)| address < end)
    }
}
