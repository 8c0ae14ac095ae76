//! Moves both ways between any two cells, each at a cost of its own.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::budget::{Budget, Refused};
use crate::collections::interner::Interner;
use crate::grid::Pos;

/// A link, seen from one of its ends. It is in use while both are open.
#[derive(Clone, Copy)]
pub(crate) struct Exit {
    pub(crate) to: Pos,
    pub(crate) cost: u64,
}

/// Most maps have none, and then this is one word.
#[derive(Clone, Default)]
pub(crate) struct Links(Option<Box<Table>>);

#[derive(Clone, Default)]
struct Table {
    /// Every cell that has had a link since there last were none.
    ends: Interner<Pos>,
    exits: Vec<Vec<Exit>>,
    count: usize,
}

impl Links {
    pub(crate) const NONE: Self = Self(None);

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.count)
    }

    pub(crate) fn bytes(&self) -> usize {
        2 * self.len() * (size_of::<Exit>() + size_of::<(Pos, Vec<Exit>, [u32; 2])>())
    }

    #[inline]
    pub(crate) fn exits(&self, from: Pos) -> &[Exit] {
        self.0.as_deref().map_or(&[], |table| table.exits(from))
    }

    /// Each link twice: once from each end.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Pos, Exit)> {
        self.0.iter().flat_map(|table| {
            let ends = (0..).zip(&table.exits);
            ends.flat_map(move |(number, exits)| {
                exits.iter().map(move |&exit| (*table.ends.value(number), exit))
            })
        })
    }

    pub(crate) fn has_free_one(&self) -> bool {
        self.iter().any(|(_, exit)| exit.cost == 0)
    }

    /// Any link that the two have already stays. If this fails, no link is added.
    pub(crate) fn add(&mut self, one: Pos, other: Pos, cost: u64) -> Result<(), Refused> {
        if one == other {
            return Ok(());
        }
        let table = self.0.get_or_insert_default();
        let budget = &mut Budget::endless();
        let numbers = [table.make_room(one, budget)?, table.make_room(other, budget)?];
        table.exits[numbers[0]].push(Exit { to: other, cost });
        table.exits[numbers[1]].push(Exit { to: one, cost });
        table.count += 1;
        Ok(())
    }

    /// Takes away the links between two cells, and tells whether there was one.
    pub(crate) fn remove(&mut self, one: Pos, other: Pos) -> bool {
        let Some(table) = &mut self.0 else { return false };
        let removed = table.exits(one).iter().filter(|exit| exit.to == other).count();
        for (from, to) in [(one, other), (other, one)] {
            if let Some(number) = table.ends.get(&from) {
                table.exits[number as usize].retain(|exit| exit.to != to);
            }
        }
        table.count -= removed;
        if table.count == 0 {
            self.0 = None;
        }
        removed > 0
    }
}

impl Table {
    #[inline(never)]
    fn exits(&self, from: Pos) -> &[Exit] {
        self.ends.get(&from).map_or(&[], |number| &self.exits[number as usize])
    }

    /// The number of an end, whose list has room for one more exit.
    fn make_room(&mut self, end: Pos, budget: &mut Budget) -> Result<usize, Refused> {
        budget.reserve(&mut self.exits, 1)?;
        let number = self.ends.intern(end, budget)? as usize;
        self.exits.resize_with(self.ends.len(), Vec::new);
        let exits = &mut self.exits[number];
        // Most ends have one.
        let reserved = if exits.is_empty() { exits.try_reserve_exact(1) } else { exits.try_reserve(1) };
        reserved.map(|()| number).map_err(|_| Refused::Allocator)
    }
}
