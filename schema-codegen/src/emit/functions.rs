//! Decides which functions there are, and what they are called.
//!
//! A node is checked against a *subject*: any `value`, or one whose type is known already. Asking
//! for such a check gives an expression. A function is only named then. It is queued once a call to it
//! has been written, so cycles and long chains need no special care, and no function goes unused.

use std::collections::{HashMap, VecDeque};

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use toolgate_core::program::{At, NodeId, Program, Types, Values};

use super::condition::Condition;
use super::subject::{Subject, has_type, mentions, pattern};
use super::tables::Tables;

/// How many characters of a topic go into a function's name.
const LONGEST_STEM: usize = 48;

/// What one function checks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    /// All of a node.
    Whole(NodeId, Subject),
    /// A node without its logic.
    Own(NodeId, Subject),
    /// The rule that a node has for objects or arrays, which many nodes may share.
    Rule(NodeId, Subject),
    /// Whether a string is one of a list, which many nodes may share too.
    Choice(At<Values>),
}

pub(super) struct Functions<'a> {
    pub program: &'a Program,
    pub tables: Tables<'a>,
    /// The first node that holds each rule, by the rule's offset.
    holders: HashMap<(usize, Subject), NodeId>,
    names: HashMap<Job, Ident>,
    stems: HashMap<String, usize>,
    /// The functions that nothing written calls yet, with their topics.
    uncalled: HashMap<Ident, (Job, String)>,
    queue: VecDeque<(Job, String)>,
    /// What the subschema under construction describes, which new functions are named after.
    pub topic: String,
}

impl<'a> Functions<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            tables: Tables::new(program),
            holders: HashMap::new(),
            names: HashMap::new(),
            stems: HashMap::new(),
            uncalled: HashMap::new(),
            queue: VecDeque::new(),
            topic: String::new(),
        }
    }

    /// Writes the functions that have been called so far, and those that they call.
    pub fn write_queued(&mut self, out: &mut dyn FnMut(TokenStream)) {
        while let Some((job, topic)) = self.queue.pop_front() {
            self.topic = topic;
            out(self.function(job));
        }
    }

    /// The functions that give the verdict of `root` on an object, and on anything else.
    pub fn entry_points(&mut self, root: NodeId, topic: &str) -> (TokenStream, TokenStream) {
        let is_only_objects = Types::OBJECT.contains(self.program.node(root).possible);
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
        self.set_topic(topic);
        let call = self.check(root, subject).into_token_stream();
        self.queue_callees(&call);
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

    pub fn set_topic(&mut self, topic: &str) {
        self.topic = topic.chars().take(LONGEST_STEM).collect();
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
        let types = self.program.node(id).possible;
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
        let node = self.program.node(id);
        let kinds = node.possible.and(subject.kind());
        let has_logic = with_logic && node.with_logic.intersects(kinds);
        let is_plain = node.unchecked.contains(kinds) && kinds.and(Types::NUMBER) != Types::INTEGER;
        let is_one_type = subject == Subject::Value
            && Subject::TYPED.iter().any(|unwrapped| unwrapped.kind().contains(kinds));
        let listed = node.values.filter(|&values| self.program.get(values).scope.intersects(kinds));
        match subject {
            _ if is_one_type || is_plain && !has_logic => None,
            _ if has_logic => Some(Job::Whole(id, subject)),
            Subject::Items | Subject::Members if listed.is_none() => self.rule(id, subject),
            Subject::Text if node.string.is_empty() => listed.map(Job::Choice),
            _ => Some(Job::Own(id, subject)),
        }
    }

    fn rule(&mut self, id: NodeId, subject: Subject) -> Option<Job> {
        let node = self.program.node(id);
        let offset = match subject {
            Subject::Members => node.object?.offset(),
            _ => node.array?.offset(),
        };
        Some(Job::Rule(*self.holders.entry((offset, subject)).or_insert(id), subject))
    }

    /// Whether `text` is one of the `values`.
    pub fn check_choice(&mut self, values: At<Values>) -> Condition {
        self.call(Job::Choice(values), &Subject::Text, &quote!(depth))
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
        // Many properties share one check for a scalar, so it is not named after the first of them.
        let topic = match job {
            Job::Own(node, subject @ (Subject::Text | Subject::Number))
                if self.program.node(node).values.is_none() =>
            {
                self.program
                    .node(node)
                    .possible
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

    fn function(&mut self, job: Job) -> TokenStream {
        let (subject, body) = match job {
            Job::Whole(node, subject) => (subject, self.whole(node, subject).into_body()),
            Job::Own(node, subject) => (subject, self.own(node, subject).into_body()),
            Job::Rule(node, subject @ Subject::Members) => (subject, self.object(node)),
            Job::Rule(node, subject) => (subject, self.array(node)),
            Job::Choice(values) => (Subject::Text, self.choice(values).into_body()),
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
        quote!(fn #name(#first: #first_type #context) -> bool { #body })
    }

    /// Whether the job can reach a limit, and so needs `cx` and `depth`.
    fn job_needs_context(&self, job: Job) -> bool {
        match job {
            Job::Whole(node, _) if self.program.node(node).is_logic_limited => true,
            Job::Whole(node, subject) | Job::Own(node, subject) | Job::Rule(node, subject) => {
                self.program.node(node).limited.intersects(subject.kind())
            }
            Job::Choice(_) => false,
        }
    }
}
