//! Decides which functions there are, and what they are called.
//!
//! A node is checked against a *subject*: any `value`, or one whose type is known already. Asking
//! for such a check gives an expression. A function is only named then. It is queued once a call to it
//! has been written, so cycles and long chains need no special care, and no function goes unused.

use std::collections::{HashMap, VecDeque};

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use toolgate_core::program::{Logic, Node, NodeId, StringCheck, Types};

use super::condition::Condition;
use super::subject::{Subject, has_type, mentions, pattern};
use super::tables::Tables;

/// What one function checks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    /// All of a node.
    Whole(NodeId, Subject),
    /// A node without its logic.
    Own(NodeId, Subject),
    /// The rule that a node has for objects or arrays, which many nodes may share.
    Rule(NodeId, Subject),
}

pub(super) struct Functions<'a, 't> {
    pub nodes: &'a [Node<'a>],
    pub tables: &'t mut Tables<'a>,
    /// For each node, whether checking it can reach a limit, and so needs `cx` and `depth`.
    needs_context: Vec<bool>,
    /// The first node that holds each rule, by the rule's address.
    holders: HashMap<usize, NodeId>,
    names: HashMap<Job, Ident>,
    stems: HashMap<String, usize>,
    /// The functions that nothing written calls yet, with their topics.
    uncalled: HashMap<Ident, (Job, String)>,
    queue: VecDeque<(Job, String)>,
    /// What the subschema under construction describes, which new functions are named after.
    pub topic: String,
    written: TokenStream,
}

impl<'a, 't> Functions<'a, 't> {
    pub fn new(nodes: &'a [Node<'a>], tables: &'t mut Tables<'a>) -> Self {
        let mut functions = Self {
            nodes,
            tables,
            needs_context: Vec::with_capacity(nodes.len()),
            holders: HashMap::new(),
            names: HashMap::new(),
            stems: HashMap::new(),
            uncalled: HashMap::new(),
            queue: VecDeque::new(),
            topic: String::new(),
            written: TokenStream::new(),
        };
        // Only a guard points at a later node.
        for node in nodes {
            let needs = functions.own_needs_context(node, Types::ALL)
                || functions.logic_needs_context(node);
            functions.needs_context.push(needs);
        }
        functions
    }

    pub fn finish(self) -> TokenStream {
        self.written
    }

    /// The functions that give the verdict of `root` on an object, and on anything else.
    pub fn entry_points(&mut self, root: NodeId, topic: &str) -> (TokenStream, TokenStream) {
        let is_only_objects = Types::OBJECT.contains(self.nodes[root.index()].types);
        let object = self.entry_point(root, Subject::Members, topic);
        (
            object,
            if is_only_objects {
                quote!(refuse)
            } else {
                self.entry_point(root, Subject::Value, topic)
            },
        )
    }

    fn entry_point(&mut self, root: NodeId, subject: Subject, topic: &str) -> TokenStream {
        topic.clone_into(&mut self.topic);
        let call = self.check(root, subject).into_token_stream();
        self.queue_callees(&call);
        while let Some((job, topic)) = self.queue.pop_front() {
            self.topic = topic;
            self.write(job);
        }
        match self.job(root, subject, true).and_then(|job| self.names.get(&job)) {
            _ if mentions(&call, "cx") => {
                quote!(|#subject| Context::run(|cx| { let depth = 0; #call }))
            }
            Some(name) => quote!(#name),
            None => {
                let subject = subject.binding(&call);
                quote!(|#subject| #call)
            }
        }
    }

    /// Whether `subject` satisfies `node`.
    pub fn check(&mut self, node: NodeId, subject: Subject) -> Condition {
        self.check_at(node, subject, true, &quote!(depth))
    }

    /// Whether `subject` satisfies all of `node` but its logic.
    pub fn check_own(&mut self, node: NodeId, subject: Subject) -> Condition {
        self.check_at(node, subject, false, &quote!(depth))
    }

    /// Whether the member or item in `value` satisfies `node`.
    pub fn check_child(&mut self, node: NodeId) -> Condition {
        self.check_at(node, Subject::Value, true, &quote!(depth + 1))
    }

    /// Whether the member's name in `text` satisfies `node`.
    pub fn check_name(&mut self, node: NodeId) -> Condition {
        self.check_at(node, Subject::Text, true, &quote!(0))
    }

    fn check_at(
        &mut self,
        id: NodeId,
        subject: Subject,
        with_logic: bool,
        depth: &TokenStream,
    ) -> Condition {
        if let Some(job) = self.job(id, subject, with_logic) {
            return self.call(job, &subject, depth);
        }
        let types = self.nodes[id.index()].types;
        if subject != Subject::Value || types == Types::ALL || types == Types::NONE {
            return Condition::Constant(types.intersects(subject.kind()));
        }
        let unwrapped =
            Subject::TYPED.into_iter().find(|unwrapped| unwrapped.kind().contains(types));
        let Some((unwrapped, job)) =
            unwrapped.and_then(|unwrapped| Some((unwrapped, self.job(id, unwrapped, with_logic)?)))
        else {
            return has_type(types);
        };
        // A name of its own keeps this from shadowing a subject.
        let inner = quote!(inner);
        let (pattern, check) = (pattern(unwrapped.kind(), &inner), self.call(job, &inner, depth));
        Condition::Atom(quote!(matches!(value, #pattern if #check)))
    }

    /// The function that the check calls, unless it is a matter of types or of unwrapping `value`.
    fn job(&mut self, id: NodeId, subject: Subject, with_logic: bool) -> Option<Job> {
        let node = self.nodes[id.index()];
        let kinds = node.types.and(subject.kind());
        let has_logic =
            with_logic && node.logic.iter().any(|logic| logic.scope().intersects(kinds));
        let is_plain = Node { logic: &[], ..node }.unconstrained().contains(kinds)
            && kinds.and(Types::NUMBER) != Types::INTEGER;
        let is_one_type = subject == Subject::Value
            && Subject::TYPED.iter().any(|unwrapped| unwrapped.kind().contains(kinds));
        let is_listed = node.values.is_some_and(|values| values.scope.intersects(kinds));
        match subject {
            _ if is_one_type || is_plain && !has_logic => None,
            _ if has_logic => Some(Job::Whole(id, subject)),
            Subject::Items | Subject::Members if !is_listed => self.rule(id, subject),
            _ => Some(Job::Own(id, subject)),
        }
    }

    fn rule(&mut self, id: NodeId, subject: Subject) -> Option<Job> {
        let node = &self.nodes[id.index()];
        let address = match subject {
            Subject::Members => std::ptr::from_ref(node.object?).addr(),
            _ => std::ptr::from_ref(node.array?).addr(),
        };
        Some(Job::Rule(*self.holders.entry(address).or_insert(id), subject))
    }

    /// Whether `subject`, an object or array, satisfies the rule that `node` has for it.
    pub fn check_rule(&mut self, node: NodeId, subject: Subject) -> Condition {
        self.rule(node, subject)
            .map_or(Condition::TRUE, |job| self.call(job, &subject, &quote!(depth)))
    }

    fn call(&mut self, job: Job, argument: &dyn ToTokens, depth: &TokenStream) -> Condition {
        let name = self.names.get(&job).cloned().unwrap_or_else(|| self.name(job));
        let context = self.job_needs_context(job).then(|| quote!(, cx, #depth));
        Condition::Atom(quote!(#name(#argument #context)))
    }

    fn name(&mut self, job: Job) -> Ident {
        const LONGEST_STEM: usize = 48;
        // Many properties share one check for a scalar, so it is not named after the first of them.
        let topic = match job {
            Job::Own(node, subject @ (Subject::Text | Subject::Number))
                if self.nodes[node.index()].values.is_none() =>
            {
                self.nodes[node.index()]
                    .types
                    .and(subject.kind())
                    .names()
                    .next()
                    .unwrap_or_default()
            }
            _ => &self.topic,
        };
        let words: String = topic
            .chars()
            .take(LONGEST_STEM)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { ' ' })
            .collect();
        let mut stem = format!("check {words}").to_snake_case();
        // A stem never ends in a number of its own, so numbering the repeats makes no new ones.
        if stem
            .rsplit('_')
            .next()
            .is_some_and(|last| last.bytes().all(|byte| byte.is_ascii_digit()))
        {
            stem.push_str("_value");
        }
        let uses = self.stems.entry(stem.clone()).or_default();
        *uses += 1;
        let name =
            if *uses == 1 { format_ident!("{stem}") } else { format_ident!("{stem}_{uses}") };
        self.names.insert(job, name.clone());
        self.uncalled.insert(name.clone(), (job, self.topic.clone()));
        name
    }

    fn queue_callees(&mut self, code: &TokenStream) {
        for token in code.clone() {
            match token {
                TokenTree::Ident(name) => self.queue.extend(self.uncalled.remove(&name)),
                TokenTree::Group(group) => self.queue_callees(&group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }

    fn write(&mut self, job: Job) {
        let (subject, body) = match job {
            Job::Whole(node, subject) => (subject, self.whole(node, subject).into_body()),
            Job::Own(node, subject) => (subject, self.own(node, subject).into_body()),
            Job::Rule(node, subject @ Subject::Members) => (subject, self.object(node)),
            Job::Rule(node, subject) => (subject, self.array(node)),
        };
        let parameter = |name: &str| {
            if mentions(&body, name) { format_ident!("{name}") } else { format_ident!("_{name}") }
        };
        let (first, first_type) =
            (parameter(&subject.into_token_stream().to_string()), subject.parameter_type());
        let context = self.job_needs_context(job).then(|| {
            let (cx, depth) = (parameter("cx"), parameter("depth"));
            quote!(, #cx: &mut Context, #depth: u32)
        });
        self.queue_callees(&body);
        let name = &self.names[&job];
        self.written.extend(quote!(fn #name(#first: #first_type #context) -> bool { #body }));
    }

    fn job_needs_context(&self, job: Job) -> bool {
        match job {
            Job::Whole(node, _) => self.needs_context[node.index()],
            Job::Own(node, subject) | Job::Rule(node, subject) => {
                self.own_needs_context(&self.nodes[node.index()], subject.kind())
            }
        }
    }

    fn own_needs_context(&self, node: &Node<'_>, kinds: Types) -> bool {
        let needs = |node: NodeId| self.needs_context[node.index()];
        let string = || {
            node.string.iter().any(
                |check| matches!(check, StringCheck::Pattern(pattern) if pattern.is_budgeted()),
            )
        };
        let array = || {
            node.array.is_some_and(|rule| {
                let contains = rule.contains.map(|contains| contains.node);
                rule.unique
                    || rule.prefix.iter().copied().chain([rule.rest]).chain(contains).any(needs)
            })
        };
        let object = || {
            node.object.is_some_and(|rule| {
                rule.properties()
                    .map(|(_, node)| node)
                    .chain([rule.additional, rule.names])
                    .any(needs)
                    || rule
                        .patterns
                        .iter()
                        .any(|&(pattern, node)| pattern.is_budgeted() || needs(node))
            })
        };
        kinds.contains(Types::STRING) && string()
            || kinds.contains(Types::ARRAY) && array()
            || kinds.contains(Types::OBJECT) && object()
    }

    fn logic_needs_context(&self, node: &Node<'_>) -> bool {
        node.logic.iter().any(|logic| {
            let mut needs = matches!(logic, Logic::Guard(_));
            logic.for_each_node(|node| needs = needs || self.needs_context[node.index()]);
            needs
        })
    }
}
