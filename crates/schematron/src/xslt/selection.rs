//! The instructions that run a body for each of some items: `for-each`, groups, templates and `analyze-string`.

use hashbrown::HashMap;
use xmlproof_xpath::NodeKind;
use xmlproof_xpath::embed::{Atom, Compiled, Evaluator, Focus, Item, Sequence, XPathResult};

use super::construct::Output;
use super::functions::key_text;
use super::{Analysis, Instruction, Run, Selection, Template, Value};

type Arguments<'a> = [(&'a str, Sequence<'a>)];

fn focuses<'i, 'a>(items: &'i [Item<'a>]) -> impl Iterator<Item = Focus<'a>> + 'i {
    items.iter().zip(1..).map(|(item, position)| Focus { item: item.clone(), position, size: items.len() })
}

impl<'a> Run<'a> {
    pub(super) fn select(
        &self,
        evaluator: &mut Evaluator<'a>,
        selection: &'a Selection,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Vec<Item<'a>>> {
        let items = self.unsorted(evaluator, selection, focus)?;
        let order = self.order(evaluator, selection, &items, &mut |_| {})?;
        Ok(order.into_iter().map(|index| items[index].clone()).collect())
    }

    fn unsorted(
        &self,
        evaluator: &mut Evaluator<'a>,
        selection: &'a Selection,
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Sequence<'a>> {
        let items = match &selection.select {
            Some(select) => evaluator.value_of(select, focus)?,
            None => focus
                .and_then(|focus| focus.item.node())
                .into_iter()
                .flat_map(|node| node.children())
                .map(Item::Node)
                .collect(),
        };
        evaluator.spend(items.len()).map(|()| items)
    }

    /// The indices of `items` in sorted order. `prepare` is told of each before its key is worked out.
    fn order(
        &self,
        evaluator: &mut Evaluator<'a>,
        selection: &'a Selection,
        items: &[Item<'a>],
        prepare: &mut dyn FnMut(usize),
    ) -> XPathResult<Vec<usize>> {
        let mut order: Vec<usize> = (0..items.len()).collect();
        // Sorting is stable, so the last key goes first. Reversing before and after keeps it stable when descending.
        for sort in selection.sorts.iter().rev() {
            let mut keys = Vec::new();
            if sort.is_descending {
                order.reverse();
            }
            for &index in &order {
                prepare(index);
                let focus = Focus { item: items[index].clone(), position: index + 1, size: items.len() };
                let key = sort
                    .key
                    .as_ref()
                    .map_or(Ok(focus.item.clone().alone()), |key| evaluator.value_of(key, Some(&focus)))?;
                let key = evaluator.atomize(key)?;
                keys.push(if sort.is_numeric {
                    key.first().and_then(Item::atom).map(Atom::to_double).into()
                } else {
                    key
                });
            }
            order = evaluator.sorted_order(&keys)?.into_iter().map(|place| order[place]).collect();
            if sort.is_descending {
                order.reverse();
            }
        }
        Ok(order)
    }

    pub(super) fn for_each(
        &self,
        evaluator: &mut Evaluator<'a>,
        selection: &'a Selection,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        focuses(&self.select(evaluator, selection, focus)?)
            .try_for_each(|focus| self.run(evaluator, body, Some(&focus), output))
    }

    pub(super) fn for_each_group(
        &self,
        evaluator: &mut Evaluator<'a>,
        selection: &'a Selection,
        key: &'a Compiled,
        body: &'a [Instruction],
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        let (mut places, mut groups) = (HashMap::new(), Vec::<[Sequence<'a>; 2]>::new());
        for member in focuses(&self.unsorted(evaluator, selection, focus)?) {
            let keys = evaluator.value_of(key, Some(&member))?;
            for key in evaluator.atomize(keys)?.iter().filter_map(Item::atom) {
                let (place, last_member) = places.entry(key_text(key, self.set.dialect)).or_insert((groups.len(), 0));
                if *place == groups.len() {
                    groups.push([Sequence::Empty, key.clone().alone()]);
                }
                if std::mem::replace(last_member, member.position) != member.position {
                    evaluator.append(&mut groups[*place][0], member.item.clone().alone())?;
                }
            }
        }
        let (firsts, outer): (Vec<_>, _) =
            (groups.iter().map(|[members, _]| members[0].clone()).collect(), self.group.take());
        let order =
            self.order(evaluator, selection, &firsts, &mut |index| _ = self.group.replace(groups[index].clone()));
        let outcome = order.and_then(|order| {
            order.into_iter().zip(1..).try_for_each(|(index, position)| {
                self.group.replace(groups[index].clone());
                self.run(
                    evaluator,
                    body,
                    Some(&Focus { item: firsts[index].clone(), position, size: firsts.len() }),
                    output,
                )
            })
        });
        self.group.replace(outer);
        outcome
    }

    pub(super) fn arguments(
        &self,
        evaluator: &mut Evaluator<'a>,
        written: &'a [(String, Value)],
        focus: Option<&Focus<'a>>,
    ) -> XPathResult<Vec<(&'a str, Sequence<'a>)>> {
        written.iter().map(|(name, value)| Ok((name.as_str(), self.value(evaluator, value, focus)?))).collect()
    }

    pub(super) fn call_template(
        &self,
        evaluator: &mut Evaluator<'a>,
        template: &'a Template,
        arguments: &Arguments<'a>,
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        let argument =
            &mut |name: &str| arguments.iter().find(|(given, _)| *given == name).map(|(_, value)| value.clone());
        self.invoke(evaluator, template, argument, focus).and_then(|items| output.add(evaluator, items))
    }

    pub(super) fn apply_templates(
        &self,
        evaluator: &mut Evaluator<'a>,
        items: &[Item<'a>],
        arguments: &Arguments<'a>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        evaluator.check_stack()?;
        for focus in focuses(items) {
            evaluator.spend(1 + self.set.xslt.templates.len())?;
            let Some(node) = focus.item.node() else {
                output.add_text(evaluator, focus.item.text()?.into())?;
                continue;
            };
            let mut best: Option<(&Template, f64)> = None;
            for template in self
                .set
                .xslt
                .templates
                .iter()
                .filter(|one| one.modes.iter().any(|mode| mode == self.mode.get() || mode == "#all"))
            {
                if let Some((pattern, priority)) = &template.pattern
                    && best.is_none_or(|(_, best)| *priority >= best)
                    && evaluator.matches(pattern, node)?
                {
                    best = Some((template, *priority));
                }
            }
            match (best, node.kind()) {
                (Some((template, _)), _) => self.call_template(evaluator, template, arguments, Some(&focus), output)?,
                (None, NodeKind::Text | NodeKind::Attribute) => output.add_text(evaluator, node.text().into())?,
                (None, _) => self.apply_templates(
                    evaluator,
                    &node.children().map(Item::Node).collect::<Vec<_>>(),
                    arguments,
                    output,
                )?,
            }
        }
        Ok(())
    }

    pub(super) fn analyze(
        &self,
        evaluator: &mut Evaluator<'a>,
        analysis: &'a Analysis,
        focus: Option<&Focus<'a>>,
        output: &mut Output<'a>,
    ) -> XPathResult<()> {
        let text =
            evaluator.value_of(&analysis.select, focus).and_then(|items| self.value_as_text(evaluator, items))?;
        let (regex, flags) =
            (self.text_of(evaluator, &analysis.regex, focus)?, self.text_of(evaluator, &analysis.flags, focus)?);
        let (segments, outer) = (evaluator.analyze_string(&text, &regex, &flags)?, self.captured.take());
        let outcome = segments.iter().zip(1..).try_for_each(|(segment, position)| {
            self.captured.replace(
                segment.groups.iter().map(|group| group.clone().map_or("", |range| &text[range]).into()).collect(),
            );
            let focus =
                Focus { item: Item::Atom(Atom::string(&text[segment.range.clone()])), position, size: segments.len() };
            self.run(
                evaluator,
                if segment.groups.is_empty() { &analysis.other } else { &analysis.matching },
                Some(&focus),
                output,
            )
        });
        self.captured.replace(outer);
        outcome
    }
}
