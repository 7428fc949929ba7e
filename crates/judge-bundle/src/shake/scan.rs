//! Scans live code for the names that it uses.

use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};

use super::facts::Fact;
use super::rules::members;
use super::shaker::Shaker;
use super::standard;
use crate::macros::{self, Definition};
use crate::model::{Result, SpannedError};
use crate::names::{Kind, Namespace, NodeId, Path, Resolution, ScopeId};
use crate::tokens::{
    PathStart, TokenPath, Tokens, is_any, name, opening_angle, split_commas, string_value, trees,
};

/// The kind of tokens being scanned. In the later kinds, a word's position says less about its
/// role.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    /// The item's own signature, outside any braces.
    Signature,
    Code,
    /// A template, whose variables can stand for any part of a path.
    Template,
    /// The arguments of a macro, which can use a word for anything.
    Arguments,
}

/// The type whose member is named.
#[derive(Clone, Copy)]
enum Owner {
    Type(NodeId),
    /// One of the standard library's, to which the program can add members only with a trait.
    Standard,
    Unknown,
}

#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    mode: Mode,
    /// Whether a string here can be a format string.
    formats: bool,
}

impl Shaker<'_> {
    pub(super) fn scan_item(&mut self, id: NodeId) -> Result<()> {
        self.item = Some(id);
        self.receivers = self.inherent.receivers(self.names, id);
        let node = &self.names[id];
        let context = Context { scope: node.scope, mode: Mode::Signature, formats: false };
        self.scan(&trees(node.tokens.clone()), context)
    }

    fn scan(&mut self, tokens: &[TokenTree], context: Context) -> Result<()> {
        let mut at = 0;
        while at < tokens.len() {
            at = self.step(tokens, at, context)?;
        }
        Ok(())
    }

    /// Reads what starts at `at`, and returns where that ends.
    fn step(&mut self, tokens: &[TokenTree], at: usize, context: Context) -> Result<usize> {
        if let Some(definition) = Definition::at(tokens, at) {
            for (_, template) in macros::rules(definition.rules.stream()) {
                self.template(template, context.scope)?;
            }
            return Ok(definition.end);
        }
        if let Some((ident, body)) = tokens.module(at) {
            let scope = self.names.enter_module(context.scope, ident, body);
            self.keep_imports(scope);
            self.scan(&trees(body.stream()), Context { scope, ..context })?;
            return Ok(at + 3);
        }
        if tokens.is_op(at, "#")
            && let Some(attribute) = tokens.delimited(at + 1, Delimiter::Bracket)
        {
            self.attribute(attribute.stream(), context.scope)?;
        }
        if let Some(run) = TokenPath::at(tokens, at) {
            return self.path(tokens, at, &run, context);
        }
        match &tokens[at] {
            TokenTree::Group(group) => {
                // What follows `$name!` is passed to a macro.
                let is_call =
                    tokens.is_op(at.wrapping_sub(1), "!") && tokens.is_op(at.wrapping_sub(3), "$");
                let mode = if is_call { Mode::Arguments } else { context.mode };
                self.group(group, Context { mode, formats: false, ..context })?;
            }
            literal @ TokenTree::Literal(_)
                if context.formats || context.mode >= Mode::Template =>
            {
                let format = string_value(literal).unwrap_or_default();
                let words = macros::captures(&format).into_iter().map(|range| &format[range]);
                for captured in words.filter_map(|word| syn::parse_str(word).ok()) {
                    let path = Path { is_global: false, segments: vec![captured] };
                    self.keep(&self.names.resolve(context.scope, &path, Namespace::Value));
                    self.facts.assert(Fact::InMacro(name(&path.segments[0])));
                }
            }
            _ => {}
        }
        Ok(at + 1)
    }

    fn group(&mut self, group: &Group, mut context: Context) -> Result<()> {
        let tokens = trees(group.stream());
        if context.mode == Mode::Signature && group.delimiter() == Delimiter::Brace {
            context.mode = Mode::Code;
        }
        if group.delimiter() == Delimiter::Brace || context.mode >= Mode::Template {
            context.scope = self.enter(context.scope, &tokens);
        }
        self.scan(&tokens, context)
    }

    fn enter(&mut self, outer: ScopeId, tokens: &[TokenTree]) -> ScopeId {
        let scope = self.names.enter_block(outer, tokens);
        if scope != outer {
            self.keep_imports(scope);
        }
        scope
    }

    /// The imports inside live code stay, and a macro defined further out can use them.
    fn keep_imports(&mut self, scope: ScopeId) {
        self.names.imports_in(scope).for_each(|import| self.facts.assert(Fact::Live(import)));
        self.facts.assert(Fact::MacroPrefix(scope));
    }

    fn path(
        &mut self,
        tokens: &[TokenTree],
        at: usize,
        run: &TokenPath,
        context: Context,
    ) -> Result<usize> {
        let Context { scope, mode, .. } = context;
        let before = tokens.ident(at.wrapping_sub(1));
        let is_declared = before.is_some_and(|keyword| is_any(keyword, &["fn", "const"]))
            && !tokens.is_op(at.wrapping_sub(2), "*")
            && !tokens.is_word(at.wrapping_sub(2), "raw");
        let is_field = tokens.is_op(run.end, ":") && !tokens.is_op(run.end, "::");
        let is_call = tokens.group(run.end).is_some() || tokens.is_op(run.end, "::");
        let is_after_dot = run.start == PathStart::Tail && !tokens.is_op(at, "::");

        // A function declared inside a body may belong to a local impl, whose trait must keep it.
        let first_is_member = mode == Mode::Arguments
            || (is_declared && mode != Mode::Signature)
            || (run.start == PathStart::Tail
                && (!is_after_dot || is_call || mode == Mode::Template))
            || (run.start == PathStart::Global && tokens.is_op(at.wrapping_sub(1), ">"));
        let path = Path::from(run);
        let owner = match run.start {
            _ if mode >= Mode::Template => Owner::Unknown,
            PathStart::Tail if !is_after_dot => match before_turbofish(tokens, at) {
                Some(mut owner) if run.segments.len() == 1 => {
                    owner.segments.push(run.last().clone());
                    self.owner(&owner, scope)
                }
                _ => Owner::Unknown,
            },
            PathStart::Tail => self.receivers.of(run.last()).map_or(Owner::Unknown, Owner::Type),
            _ => self.owner(&path, scope),
        };
        for (at, &segment) in run.segments.iter().enumerate().skip(usize::from(!first_is_member)) {
            let is_last = at + 1 == run.segments.len();
            self.called(segment, if is_last { owner } else { Owner::Unknown }, scope);
        }
        if mode >= Mode::Template {
            run.segments.iter().for_each(|it| self.facts.assert(Fact::InMacro(name(it))));
        }

        if let Some(arguments) = tokens.arguments(run.end) {
            self.call(&path, arguments, context)?;
            return Ok(run.end + 2);
        }
        let is_label =
            is_field && run.segments.len() == 1 && name(run.last()).starts_with(char::is_lowercase);
        if mode != Mode::Arguments && (run.start == PathStart::Tail || is_declared || is_label) {
            return Ok(run.end);
        }
        let resolution = self.resolution(&path, context);
        let continues = tokens.is_op(run.end, "::") || before.is_some_and(|it| it == "use");
        if mode == Mode::Arguments || (mode == Mode::Template && continues) {
            self.keep_for_any_use(&resolution, scope)?;
        } else {
            self.keep_mentioned(resolution, run);
        }
        Ok(run.end)
    }

    fn resolution(&self, path: &Path, context: Context) -> Resolution {
        let mut resolution = self.names.resolve(context.scope, path, Namespace::Type);
        resolution.merge(self.names.resolve(context.scope, path, Namespace::Value));
        if context.mode == Mode::Arguments {
            resolution.merge(self.callees(path, context.scope));
        }
        resolution
    }

    /// Keeps what a path in ordinary code names.
    fn keep_mentioned(&mut self, mut resolution: Resolution, run: &TokenPath) {
        // A path cannot end in a module, so a single name that matches one must be a variable.
        if run.segments.len() == 1 {
            resolution.nodes.retain(|&node| !matches!(self.names[node].kind, Kind::Module(_)));
            if !resolution.is_found()
                && !resolution.via.iter().any(|&via| self.names.is_incomplete(via))
            {
                return;
            }
        }
        self.keep(&resolution);
        for &node in &resolution.nodes {
            if matches!(self.names[node].kind, Kind::Trait) {
                self.facts.assert(Fact::TraitNamed(node));
            }
        }
        self.keep_named_members(&resolution, run.last());
    }

    /// Keeps the member that a path such as `Trait::member` names, wherever the trait is in scope.
    fn keep_named_members(&mut self, resolution: &Resolution, last: &Ident) {
        for &owner in &resolution.owners {
            if matches!(self.names[owner].kind, Kind::Trait) {
                let mut named = members(self.names, owner);
                named.retain(|&member| self.names[member].name.as_ref() == Some(last));
                named.into_iter().for_each(|member| self.facts.assert(Fact::Live(member)));
            }
        }
    }

    /// Keeps what a path names and all that a macro could reach through it.
    pub(super) fn keep_for_any_use(
        &mut self,
        resolution: &Resolution,
        scope: ScopeId,
    ) -> Result<()> {
        self.keep(resolution);
        for &node in resolution.nodes.iter().chain(&resolution.owners) {
            match self.names[node].kind {
                Kind::Module(inner) => self.facts.assert(Fact::MacroPrefix(inner)),
                Kind::Trait => self.facts.assert(Fact::TraitNamed(node)),
                _ => self.templates(node, scope)?,
            }
        }
        Ok(())
    }

    /// What `path` is a member of.
    fn owner(&self, path: &Path, scope: ScopeId) -> Owner {
        let (Some(item), [prefix @ .., _]) = (self.item, &path.segments[..]) else {
            return Owner::Unknown;
        };
        if prefix.first().is_none_or(|first| self.inherent.is_hidden(item, first)) {
            return Owner::Unknown;
        }
        if matches!(prefix, [only] if only == "Self") {
            return self.inherent.self_type(self.names, item).map_or(Owner::Unknown, Owner::Type);
        }
        let owner = Path { segments: prefix.to_vec(), ..*path };
        let resolution = self.names.resolve(scope, &owner, Namespace::Type);
        let is_standard = match (resolution.outside.as_deref(), prefix) {
            (Some([krate, ..]), _) => ["std", "core", "alloc"].contains(&krate.as_str()),
            (None, [only]) => is_any(only, &standard::COMMON_TYPES),
            _ => false,
        };
        match resolution.nodes[..] {
            [only] if resolution.outside.is_none() => Owner::Type(only),
            [] if is_standard && resolution.owners.is_empty() => Owner::Standard,
            _ => Owner::Unknown,
        }
    }

    fn called(&mut self, member: &Ident, owner: Owner, scope: ScopeId) {
        self.facts.assert(Fact::CalledIn(self.names.module_of(scope), name(member)));
        self.facts.assert(Fact::Called(name(member)));
        let members = match owner {
            Owner::Type(owner) => self.inherent.get(owner, member),
            Owner::Standard => Some(&[][..]),
            Owner::Unknown => None,
        };
        match members {
            Some(members) => members.iter().for_each(|&it| self.facts.assert(Fact::Live(it))),
            None => self.facts.assert(Fact::CalledOnAny(name(member))),
        }
    }

    /// Textual scope is not tracked here, so a bare name means any of the crate's macros.
    fn callees(&self, path: &Path, scope: ScopeId) -> Resolution {
        let mut resolution = self.names.resolve(scope, path, Namespace::Macro);
        if let [only] = &path.segments[..] {
            resolution.nodes.extend(self.names.macros_named(self.names[scope].krate, &name(only)));
        }
        resolution
    }

    fn call(&mut self, path: &Path, arguments: &Group, context: Context) -> Result<()> {
        let callees = self.callees(path, context.scope);
        self.refuse_proc_macros(path, &callees)?;
        self.keep(&callees);
        for &callee in &callees.nodes {
            self.templates(callee, context.scope)?;
        }
        let last = &path.segments[path.segments.len() - 1];
        if is_any(last, &["write", "writeln"]) {
            self.called(&Ident::new("write_fmt", last.span()), Owner::Unknown, context.scope);
        }
        let is_plain = callees.nodes.is_empty() && macros::is_standard(last);
        let mode = if is_plain { context.mode } else { Mode::Arguments };
        self.group(arguments, Context { mode, formats: true, ..context })
    }

    /// Reads a macro's templates where it is called, since that is where their names resolve.
    fn templates(&mut self, callee: NodeId, scope: ScopeId) -> Result<()> {
        let Kind::Macro { expander, .. } = &self.names[callee].kind else { return Ok(()) };
        if self.template_stack.contains(&callee) || !self.read_templates.insert((callee, scope)) {
            return Ok(());
        }
        let expander = Rc::clone(expander);
        self.template_stack.push(callee);
        expander.templates().try_for_each(|template| self.template(template.clone(), scope))?;
        self.template_stack.pop();
        Ok(())
    }

    fn template(&mut self, template: TokenStream, outer: ScopeId) -> Result<()> {
        let tokens = trees(template);
        let scope = self.enter(outer, &tokens);
        self.scan(&tokens, Context { scope, mode: Mode::Template, formats: true })
    }

    /// An attribute, or a name in its list of derives, can be a macro.
    fn attribute(&mut self, meta: TokenStream, scope: ScopeId) -> Result<()> {
        let tokens = trees(meta);
        let derives = tokens.group(1).filter(|_| tokens.is_word(0, "derive"));
        let derives = derives.map(|list| trees(list.stream())).unwrap_or_default();
        for piece in split_commas(&derives).chain([&tokens[..]]) {
            if let Some(run) = TokenPath::at(piece, 0) {
                let path = Path::from(&run);
                let resolution = self.names.resolve(scope, &path, Namespace::Macro);
                self.refuse_proc_macros(&path, &resolution)?;
            }
        }
        Ok(())
    }

    fn refuse_proc_macros(&self, path: &Path, resolution: &Resolution) -> Result<()> {
        let mut nodes = resolution.nodes.iter().map(|&node| &self.names[node]);
        let found = nodes.find(|node| matches!(node.kind, Kind::ProcMacro(_)));
        let (Some(node), Some(last)) = (found, path.segments.last()) else { return Ok(()) };
        let package = &self.program.crates[self.names[node.scope].krate].unit.package;
        let cause = "its input is not known here; call it outside the macro around it";
        Err(SpannedError::proc_macro(last.span(), &name(last), package, cause))
    }
}

/// The `a::B` of `a::B::<T>::member`, whose last `::` is at `at`.
fn before_turbofish(tokens: &[TokenTree], at: usize) -> Option<Path> {
    let open = opening_angle(tokens, at.checked_sub(1)?)?;
    let end = open.checked_sub(2).filter(|&end| tokens.is_op(end, "::"))?;
    let mut start = end.checked_sub(1)?;
    while tokens.is_op(start.wrapping_sub(2), "::") {
        start = start.checked_sub(3)?;
    }
    let run = TokenPath::at(tokens, start)?;
    (run.start == PathStart::Plain && run.end == end).then(|| Path::from(&run))
}
