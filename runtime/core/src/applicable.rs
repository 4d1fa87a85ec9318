//! Every rule that may apply to one value, whichever branches it takes.

use foldhash::HashSet;
use smallvec::SmallVec;

use crate::program::{
    ArrayRule, At, Clause, Const, Dependency, Logic, NodeId, ObjectRule, Program, Text, Types,
    Values,
};

pub(crate) type Nodes = SmallVec<[NodeId; 4]>;

/// The rules that some nodes, and the nodes of their logic, have for one kind of value.
pub(crate) struct Applicable<'a> {
    program: &'a Program,
    pub objects: SmallVec<[At<ObjectRule>; 4]>,
    pub arrays: SmallVec<[At<ArrayRule>; 2]>,
    /// The schemas of `unevaluated*`.
    pub leftovers: Nodes,
    lists: SmallVec<[At<Values>; 2]>,
    dependencies: SmallVec<[At<Dependency>; 2]>,
    /// How many nodes were read.
    pub cost: usize,
}

/// Which subschemas count.
pub(crate) enum Reach<'f> {
    /// All that a verdict may ask, those under `not` too.
    Asked,
    /// Those that a value may be meant to satisfy.
    Wanted,
    /// The same, without the branches, and the `then` of the conditions, that this rules out.
    Unless(&'f mut dyn FnMut(NodeId) -> bool),
}

impl Reach<'_> {
    fn has(&mut self, node: NodeId) -> bool {
        if let Self::Unless(is_ruled_out) = self { !is_ruled_out(node) } else { true }
    }
}

impl<'a> Applicable<'a> {
    pub fn of(program: &'a Program, nodes: &[NodeId], kind: Types, mut reach: Reach<'_>) -> Self {
        let mut found = Self {
            program,
            objects: SmallVec::new(),
            arrays: SmallVec::new(),
            leftovers: SmallVec::new(),
            lists: SmallVec::new(),
            dependencies: SmallVec::new(),
            cost: 0,
        };
        // Few nodes lie between two guards, so only the guards need remembering.
        let mut guards = None::<HashSet<NodeId>>;
        let mut pending = SmallVec::<[NodeId; 8]>::from_slice(nodes);
        while let Some(id) = pending.pop() {
            found.cost += 1;
            let node = program.node(id);
            if !node.possible.intersects(kind) {
                continue;
            }
            if let Some(list) = node.values {
                found.lists.push(list);
            }
            match (kind, node.object, node.array) {
                (Types::OBJECT, Some(rule), _) => found.objects.push(rule),
                (Types::ARRAY, _, Some(rule)) => found.arrays.push(rule),
                _ => {}
            }
            for logic in Clause::each_for(program, node.logic, kind) {
                match program.get(logic) {
                    Logic::Ref(node, _) => pending.push(node),
                    Logic::Guard(node) if guards.get_or_insert_default().insert(node) => {
                        pending.push(node);
                    }
                    Logic::All(nodes) => pending.extend(program.list(nodes)),
                    Logic::Any(nodes) | Logic::One(nodes) => {
                        pending.extend(program.list(nodes).filter(|&node| reach.has(node)));
                    }
                    Logic::Not(node) if matches!(reach, Reach::Asked) => pending.push(node),
                    Logic::If(condition, then, otherwise) => {
                        pending.extend([condition, otherwise]);
                        pending.extend(reach.has(condition).then_some(then));
                    }
                    Logic::Dependency(rule) => {
                        found.dependencies.push(rule);
                        pending.push(program.get(rule).node);
                    }
                    Logic::Unevaluated(rule) => found.leftovers.push(rule.rest),
                    // Only the simplified form of a schema has a tagged union.
                    Logic::Guard(_) | Logic::Not(_) | Logic::Tagged(_) => {}
                }
            }
        }
        found.lists.reverse();
        found
    }

    pub fn object_rules(&self) -> impl Iterator<Item = ObjectRule> + Clone {
        self.objects.iter().map(|&rule| self.program.get(rule))
    }

    fn dependency_names(&self) -> impl Iterator<Item = Text> + Clone {
        self.dependencies.iter().flat_map(|&rule| {
            let rule = self.program.get(rule);
            self.program.list(rule.required).chain([rule.trigger])
        })
    }

    /// The names that are declared or required. One may come several times.
    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        let program = self.program;
        let entries = self.object_rules().flat_map(|rule| program.list(rule.members.entries));
        entries.map(|entry| entry.name).chain(self.dependency_names()).map(|it| program.text(it))
    }

    /// How many [`names`](Self::names) there are.
    pub fn name_count(&self) -> usize {
        let declared: usize = self.object_rules().map(|rule| rule.members.entries.len()).sum();
        declared + self.dependency_names().count()
    }

    /// What it costs to ask whether it [`declares`](Self::declares) a name.
    pub fn look_up_cost(&self) -> usize {
        self.objects.len() + self.dependency_names().count()
    }

    /// Whether `name` is among the [`names`](Self::names).
    pub fn declares(&self, name: &str) -> bool {
        self.object_rules().any(|rule| rule.members.get(self.program, name).is_some())
            || self.dependency_names().any(|known| self.program.text(known) == name)
    }

    /// The schemas that may apply to the item at `index`.
    pub fn item_schemas(&self, index: usize) -> Nodes {
        let mut nodes = Nodes::from_slice(&self.leftovers);
        for rule in self.arrays.iter().map(|&rule| self.program.get(rule)) {
            nodes.push(rule.item(self.program, index));
            nodes.extend(rule.contains.map(|contains| contains.node));
        }
        settle(&mut nodes);
        nodes
    }

    /// The values of `enum` and `const`.
    pub fn listed(&self) -> impl Iterator<Item = Const> + Clone {
        self.lists.iter().flat_map(|&list| self.program.list(self.program.get(list).listed))
    }

    /// The strings among them.
    pub fn strings(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.listed().filter_map(|value| match value {
            Const::String(text) => Some(self.program.text(text)),
            _ => None,
        })
    }
}

/// Removes repeats, so that a set of nodes cannot double at each level of an instance.
pub(crate) fn settle(nodes: &mut Nodes) {
    nodes.retain(|node| *node != NodeId::ANY && *node != NodeId::NEVER);
    nodes.sort_unstable();
    nodes.dedup();
}
