//! Keeps advice true: what one keyword would take, another may exclude.
//!
//! Most places have one schema, and there nothing here runs. Elsewhere the schemas of a place are
//! worked out only when there is something to say about it.

use smallvec::SmallVec;

use super::bulk::{MOST_SPENT, VALUES_TO_A_NODE, bulk};
use super::explain::{Explainer, Site};
use super::location::Segment;
use super::presence::Presence;
use crate::applicable::{Applicable, Nodes, Reach};
use crate::member::Schemas;
use crate::program::{At, Clause, Const, Logic, NodeId, ObjectRule, Types};
use crate::view::{Json, Members, View};

impl<'a> Explainer<'a> {
    /// The schemas that surely apply to the value at `site`, with the branches chosen on the way.
    pub fn in_force<J: Json>(&mut self, site: &Site<'a, '_, J>) -> Nodes {
        if self.overlaps == 0 || self.spent > MOST_SPENT {
            return Nodes::from_slice(&[site.node]);
        }
        let way: SmallVec<[_; 8]> = std::iter::successors(Some(site), |it| it.outer).collect();
        way.into_iter().rev().fold(Nodes::new(), |mut nodes, link| {
            if let Some(parent) = link.outer.filter(|outer| outer.depth < link.depth)
                && let Some(segment) = link.path.last()
            {
                nodes = self.handed_down(nodes, parent, segment);
            }
            if !nodes.contains(&link.node) {
                nodes.push(link.node);
            }
            nodes
        })
    }

    /// The schemas that one `branch` gives the member `name` of an object.
    pub fn member_schemas<J: Json>(
        &mut self,
        branch: NodeId,
        name: &str,
        object: &Site<'a, '_, J>,
    ) -> Nodes {
        let mut nodes = self.handed_down(Nodes::from_slice(&[branch]), object, Segment::Name(name));
        nodes.extend(self.branch_forbids(branch, name, object).then_some(NodeId::NEVER));
        nodes
    }

    /// Whether one `branch` forbids the object at `site` to have a member `name`.
    pub fn branch_forbids<J: Json>(
        &mut self,
        branch: NodeId,
        name: &str,
        site: &Site<'a, '_, J>,
    ) -> bool {
        let View::Object(members) = site.value else { return false };
        let mut presence = Presence::<J>::new(self.program, &mut self.aside, members, (name, None));
        let objects = presence.objects(branch, true);
        self.spent += presence.spent;
        objects
    }

    /// The schemas that those of a `parent`, the `pending` ones, give one of its children.
    fn handed_down<J: Json>(
        &mut self,
        mut pending: Nodes,
        parent: &Site<'a, '_, J>,
        child: Segment<'_>,
    ) -> Nodes {
        const MOST_NODES: usize = 128;
        let (program, mut nodes) = (self.program, Nodes::new());
        for _ in 0..MOST_NODES {
            let Some(node) = pending.pop().map(|id| program.node(id)) else { break };
            self.spent += 1;
            match (child, node.object, node.array) {
                (Segment::Name(name), Some(rule), _) => {
                    let rule = program.get(rule);
                    let mut schemas =
                        Schemas::new(program, &rule, name, rule.property(program, name));
                    nodes.extend(std::iter::from_fn(|| Some(schemas.next(&mut self.aside)?.1)));
                }
                (Segment::Index(index), _, Some(rule)) => {
                    nodes.push(program.get(rule).item(program, index));
                }
                _ => {}
            }
            for logic in Clause::each_for(program, node.logic, parent.value.kind()) {
                match (program.get(logic), parent.value, child) {
                    (Logic::Ref(node, _) | Logic::Guard(node), ..) => pending.push(node),
                    (Logic::All(parts), ..) => pending.extend(program.list(parts).take(MOST_NODES)),
                    (Logic::If(condition, then, otherwise), _, Segment::Name(name)) => {
                        let holds = self.settled_condition(condition, parent, name);
                        pending.extend(holds.map(|holds| if holds { then } else { otherwise }));
                    }
                    (Logic::Dependency(rule), View::Object(members), _) => {
                        let rule = program.get(rule);
                        pending
                            .extend(members.has(program.text(rule.trigger)).then_some(rule.node));
                    }
                    _ => {}
                }
            }
        }
        nodes.retain(|node| *node != NodeId::ANY);
        nodes
    }

    /// The verdict of `condition` on an object, unless the value of the member `name` may change it.
    fn settled_condition<J: Json>(
        &mut self,
        condition: NodeId,
        object: &Site<'a, '_, J>,
        name: &str,
    ) -> Option<bool> {
        if self.spent > MOST_SPENT {
            return None;
        }
        let asked = Applicable::of(self.program, &[condition], Types::OBJECT, Reach::Asked);
        self.spent += asked.cost + bulk(object.value, MOST_SPENT) / VALUES_TO_A_NODE;
        let is_about_it = asked.object_rules().any(|it| it.property(self.program, name).is_some());
        (!is_about_it)
            .then(|| self.interpreter().holds(condition, &object.value, &mut self.aside, 0))
    }

    /// Those of the `types` that the value at `site` may have, unless that leaves none.
    pub fn allowed_types<J: Json>(&mut self, types: Types, site: &Site<'a, '_, J>) -> Types {
        let nodes = self.in_force(site);
        let left = nodes.into_iter().fold(types, |left, node| left.and(self.outline().types(node)));
        if left == Types::NONE { types } else { left }
    }

    /// Those of the `values` that may stand at `site`. Those past what a message shows are not tried.
    pub fn allowed_values<J: Json>(
        &mut self,
        values: impl IntoIterator<Item = Const>,
        site: &Site<'a, '_, J>,
    ) -> Vec<Const> {
        const MOST_SHOWN: usize = 128;
        const MOST_TRIED: usize = 1024;
        let (nodes, mut allowed) = (self.in_force(site), Vec::new());
        for (tried, value) in values.into_iter().enumerate() {
            let is_tried = allowed.len() < MOST_SHOWN && tried < MOST_TRIED;
            if !is_tried || self.allows::<J>(&nodes, value) {
                allowed.push(value);
            }
        }
        allowed
    }

    /// Whether `value` satisfies the `nodes`, or it is too costly to tell.
    pub fn allows<J: Json>(&mut self, nodes: &[NodeId], value: Const) -> bool {
        let (program, built) = (self.program, &mut None);
        let view = match value {
            Const::String(text) => View::String(program.text(text)),
            _ => built.insert(J::from(value.to_value(program))).view(),
        };
        self.first_to_refuse(nodes, view).is_none()
    }

    /// The first of the `nodes` that `value` fails, unless it is too costly to tell.
    pub fn first_to_refuse<J: Json>(
        &mut self,
        nodes: &[NodeId],
        value: View<'_, J>,
    ) -> Option<NodeId> {
        self.spent += nodes.len();
        let (interpreter, may_ask) = (self.interpreter(), self.spent <= MOST_SPENT);
        let refuses =
            |&node: &NodeId| may_ask && !interpreter.holds(node, &value, &mut self.aside, 0);
        let first = nodes.iter().copied().find(refuses);
        // The next value may be built at this one's address.
        self.spent += self.aside.forget();
        first.filter(|_| self.aside.limit().is_none())
    }

    /// Whether the object at `site` may be without the member `name`, to which `rule` applies.
    pub fn may_omit<J: Json>(
        &mut self,
        name: &str,
        rule: At<ObjectRule>,
        site: &Site<'a, '_, J>,
    ) -> bool {
        let View::Object(members) = site.value else { return false };
        let mut presence = Presence::<J>::new(self.program, &mut self.aside, members, (name, None));
        !presence.rule_objects(rule, false)
            && (self.overlaps == 0 || !self.is_objected_to((name, None), false, site))
    }

    /// Whether the object at `site` may have a member `name`, in the place of one that is `replaced`.
    pub fn may_add<J: Json>(
        &mut self,
        name: &str,
        replaced: Option<&str>,
        site: &Site<'a, '_, J>,
    ) -> bool {
        self.overlaps == 0 || !self.is_objected_to((name, replaced), true, site)
    }

    fn is_objected_to<J: Json>(
        &mut self,
        names: (&str, Option<&str>),
        is_there: bool,
        site: &Site<'a, '_, J>,
    ) -> bool {
        let View::Object(members) = site.value else { return false };
        self.spent > MOST_SPENT
            || self.in_force(site).into_iter().any(|node| {
                let mut presence =
                    Presence::<J>::new(self.program, &mut self.aside, members, names);
                let objects = presence.objects(node, is_there);
                self.spent += presence.spent;
                objects
            })
    }
}
