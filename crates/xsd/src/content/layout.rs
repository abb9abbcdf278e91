//! Turns a tree of particles into the tables of a [`ContentModel`].

use std::ops::Range;

use super::counts::after_one;
use super::{ContentModel, Counter, END, Move, State};
use crate::components::{Components, Compositor, ElementContent, Occurs, Particle, Term};

/// A particle at one place in the model: a group used twice gives two nodes.
struct PlacedParticle {
    particle: Particle,
    is_sequence: bool,
    is_emptiable: bool,
    children: Range<usize>,
    /// The leaves that can come first in it.
    first: Range<u32>,
    /// The largest ratio between the longest and the shortest run of one repeat that can fill a round of its term.
    flexibility: f64,
}

struct Layout<'a> {
    components: &'a Components,
    nodes: Vec<PlacedParticle>,
    model: ContentModel,
    leaves_linked: u32,
}

const NOWHERE: State = State { first_move: END, counter: END, width: 0, is_final: true };

impl ContentModel {
    /// The model of `content`; with none, a model that allows no child.
    pub fn new(components: &Components, content: Option<&ElementContent>) -> Self {
        let Some(&ElementContent { particle, open, .. }) = content else {
            return Self { states: vec![NOWHERE], ..Self::default() };
        };
        let mut layout =
            Layout { components, nodes: Vec::new(), model: Self { open, ..Self::default() }, leaves_linked: 0 };
        if matches!(particle.term, Term::Group(group) if components[group].compositor == Compositor::All) {
            layout.model.is_all = true;
            layout.model.leaves = components.leaves(particle).zip(0..).collect();
            layout.model.states = vec![NOWHERE; layout.model.leaves.len() + 1];
        } else {
            layout.lay_out(particle);
        }
        layout.model.states[0].is_final = components.is_emptiable(&particle);
        layout.model.index_names(components);
        layout.model
    }
}

impl Layout<'_> {
    fn lay_out(&mut self, root: Particle) {
        self.add_node(root);
        self.expand(0);
        let mut blocks = vec![Range { start: 0, end: 1 }];
        while let Some(block) = blocks.pop() {
            block.for_each(|node| self.number(node, &mut blocks));
        }
        self.model.states = vec![NOWHERE; self.model.leaves.len() + 1];
        self.model.states[0] = self.add_move(NOWHERE, self.nodes[0].first.clone());
        self.link(0, NOWHERE);
    }

    fn add_node(&mut self, particle: Particle) {
        let is_emptiable = self.components.is_emptiable(&particle);
        self.nodes.push(PlacedParticle {
            particle,
            is_sequence: false,
            is_emptiable,
            children: 0..0,
            first: 0..0,
            flexibility: 1.0,
        });
    }

    fn expand(&mut self, node: usize) {
        let Term::Group(group) = self.nodes[node].particle.term else { return };
        let group = &self.components[group];
        let children = self.nodes.len()..self.nodes.len() + group.particles.len();
        group.particles.iter().for_each(|particle| self.add_node(*particle));
        children.clone().for_each(|child| self.expand(child));

        let is_sequence = group.compositor != Compositor::Choice;
        let required = || self.nodes[children.clone()].iter().filter(|child| !child.is_emptiable);
        let stretch = |child: &PlacedParticle| {
            child.flexibility * child.particle.occurs.max as f64 / child.particle.occurs.min as f64
        };
        let flexibility =
            if is_sequence && required().count() > 1 { 1.0 } else { required().map(stretch).fold(1.0, f64::max) };
        let node = &mut self.nodes[node];
        (node.is_sequence, node.children, node.flexibility) = (is_sequence, children, flexibility);
    }

    /// Numbers the leaves that can come first in `node`, and leaves the rest of each sequence as a block for later.
    fn number(&mut self, node: usize, blocks: &mut Vec<Range<usize>>) {
        let start = self.model.leaves.len() as u32;
        let PlacedParticle { particle, is_sequence, .. } = self.nodes[node];
        if !matches!(particle.term, Term::Group(_)) {
            self.model.leaves.push((particle, 0));
        }
        let mut children = self.nodes[node].children.clone();
        while let Some(child) = children.next() {
            self.number(child, blocks);
            if is_sequence && !self.nodes[child].is_emptiable {
                blocks.push(children);
                break;
            }
        }
        self.nodes[node].first = start..self.model.leaves.len() as u32;
    }

    fn add_move(&mut self, state: State, targets: Range<u32>) -> State {
        let next = state.first_move;
        self.model.moves.push(Move { targets, kept: state.width, is_counted: false, is_exclusive: false, next });
        State { first_move: self.model.moves.len() as u32 - 1, ..state }
    }

    /// Gives each leaf under `node` its state. `after` is the state once the node is over.
    fn link(&mut self, node: usize, after: State) {
        let after_round = self.link_repeat(node, after);
        let PlacedParticle { particle, is_sequence, ref children, ref first, .. } = self.nodes[node];
        let children = children.clone();
        if !matches!(particle.term, Term::Group(_)) {
            self.model.states[first.start as usize + 1] = after_round;
            self.model.leaves[first.start as usize].1 = self.leaves_linked;
            self.leaves_linked += 1;
        }
        let mut states = vec![after_round; children.len()];
        if is_sequence {
            let (mut beyond_run, mut run_end) = (after_round, None);
            for (index, following) in children.clone().enumerate().skip(1).rev() {
                let first = self.nodes[following].first.clone();
                if !self.nodes[following].is_emptiable {
                    (beyond_run, run_end) = (State { first_move: END, is_final: false, ..after_round }, None);
                }
                states[index - 1] = self.add_move(beyond_run, first.start..*run_end.get_or_insert(first.end));
            }
        }
        for (child, state) in children.zip(states) {
            self.link(child, state);
        }
    }

    /// The state after one round of `node`, from which it may start again.
    fn link_repeat(&mut self, node: usize, mut state: State) -> State {
        let PlacedParticle { particle, is_emptiable, flexibility, ref first, .. } = self.nodes[node];
        let first = first.clone();
        let occurs = Occurs { min: if is_emptiable { 0 } else { particle.occurs.min }, ..particle.occurs };
        if occurs.max <= 1 {
            return state;
        }
        if occurs.min <= 1 && occurs.max == Occurs::UNBOUNDED {
            return self.add_move(state, first);
        }
        self.model.counters.push(Counter { initial: after_one(occurs), outer: state.counter });
        (state.counter, state.width) = (self.model.counters.len() as u32 - 1, state.width + 1);
        let state = self.add_move(state, first);
        let repeat = &mut self.model.moves[state.first_move as usize];
        repeat.is_counted = true;
        // If one run of children can be cut into n rounds and also into n - 1, the count does not tell what follows.
        repeat.is_exclusive = occurs.min == occurs.max && flexibility * ((occurs.max - 1) as f64) < occurs.max as f64;
        state
    }
}
