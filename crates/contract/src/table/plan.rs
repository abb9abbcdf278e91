//! Makes the columns from the surveyed paths, and the layout that fills them.
//!
//! The record and each name of an ancestor are one schema of the layout. Paths that end in one name share its columns.

use hashbrown::{HashMap, HashSet};
use xmlproof_diagnostics::Diagnostics;

use super::cells::{Column, Spelling};
use super::rows::{Part, Rows};
use super::survey::{DOCUMENT, Path};
use super::{Table, TableOptions, TableWriter, choose};
use crate::records::{Field, FieldId, Layout, Scalar, Scope};

const FILE_COLUMN: &str = "file";

struct Planner<'a> {
    paths: &'a [Path],
    /// By path: whether it is or holds a record, and whether it or anything in it has a value.
    leads_to_record: Vec<bool>,
    has_values: Vec<bool>,
    layout: Layout,
    table: Table,
    /// The names of the columns in lower case, as spreadsheets and SQL tell no others apart.
    taken: HashSet<String>,
}

pub(super) fn writer(paths: &[Path], options: &TableOptions) -> Result<TableWriter, Diagnostics> {
    let candidates = choose::candidates(paths);
    let record = choose::record(paths, options.record.as_deref(), &candidates)?;
    let (mut is_in_record, mut records) = (vec![false; paths.len()], Vec::new());
    for (index, path) in paths.iter().enumerate().skip(1) {
        let is_record = !is_in_record[path.parent] && !path.is_attribute && path.name == record;
        is_in_record[index] = is_record || is_in_record[path.parent];
        records.extend(is_record.then_some(index));
    }
    let (mut leads_to_record, mut has_values) = (vec![false; paths.len()], vec![false; paths.len()]);
    records.iter().for_each(|&index| leads_to_record[index] = true);
    for (index, path) in paths.iter().enumerate().skip(1).rev() {
        has_values[index] |= path.values > 0;
        has_values[path.parent] |= has_values[index];
        leads_to_record[path.parent] |= leads_to_record[index];
    }
    let ancestors = (DOCUMENT + 1..paths.len()).filter(|&index| leads_to_record[index] && !is_in_record[index]);
    let ancestors = by_name(paths, ancestors);
    let other_records = candidates.iter().filter(|name| **name != record).map(|&name| name.into()).collect();
    let table = Table { record: record.into(), other_records, columns: vec![FILE_COLUMN.into()], ..Table::default() };
    let (layout, taken) = (Layout::new([].into_iter(), Default::default()), HashSet::from_iter([FILE_COLUMN.into()]));
    let mut planner = Planner { paths, leads_to_record, has_values, layout, table, taken };
    let mut parts: Vec<Part> = ancestors.iter().filter_map(|group| planner.part(group, true)).collect();
    parts.extend(planner.part(&records, false));
    let rows = Rows::new(planner.table, parts, options);
    Ok(TableWriter { layout: planner.layout, rows, diagnostics: Diagnostics::default() })
}

/// `indices` in groups of one name and kind, in the order of their first appearance.
fn by_name(paths: &[Path], indices: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for index in indices {
        let number = *numbers.entry((&paths[index].name, paths[index].is_attribute)).or_insert(groups.len());
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(index);
    }
    groups
}

impl Planner<'_> {
    /// The columns that the record gives, or an ancestor if it gives any.
    fn part(&mut self, group: &[usize], is_ancestor: bool) -> Option<Part> {
        let name = &self.paths[group[0]].name;
        let scope = if is_ancestor { Scope::Anywhere } else { Scope::Outermost };
        let id = self.layout.add_schema(Field { scope, ..Field::called(name) }, "");
        let mut part = Part { schema: self.layout[id].schema, columns: Vec::new(), reach: 0 };
        self.add_inside(&mut part, group, &mut vec![id], if is_ancestor { name } else { "" }, is_ancestor);
        // The text of an element is in its record only once the element has ended.
        if group.iter().any(|&index| self.paths[index].values > 0) {
            part.reach = u64::MAX;
        }
        (!is_ancestor || !part.columns.is_empty()).then_some(part)
    }

    /// Adds the text and the children of `group`, whose field is the last of `fields`. It recurses, within the limit on levels.
    fn add_inside(
        &mut self,
        part: &mut Part,
        group: &[usize],
        fields: &mut Vec<FieldId>,
        name: &str,
        is_ancestor: bool,
    ) {
        let (paths, parent) = (self.paths, fields[fields.len() - 1]);
        if group.iter().any(|&index| paths[index].values > 0) {
            let text = self.add_field(parent, Field { scalar: Some(Scalar::String), ..Field::called("") });
            self.layout.fields[parent].texts.push(text);
            self.add_column(part, group, fields, text, if name.is_empty() { &paths[group[0]].name } else { name });
        }
        let children = group.iter().flat_map(|&index| &paths[index].children).copied();
        let mut children = by_name(paths, children.filter(|&child| self.has_values[child]));
        tiny_sort::stable::sort_by_key(&mut children, |child| {
            (!paths[child[0]].is_attribute, paths[child[0]].rank.unwrap_or(usize::MAX))
        });
        for child in children {
            let (path, is_array) = (&paths[child[0]], child.iter().any(|&index| paths[index].repeats));
            let name = if name.is_empty() { path.name.clone() } else { format!("{name}.{}", path.name) };
            let leads = |index: &usize| self.leads_to_record[*index];
            if is_ancestor && (is_array || child.iter().any(leads)) {
                self.table.left_out.extend((!child.iter().all(leads)).then_some(name));
                continue;
            }
            if fields.len() == 1 {
                part.reach = child.iter().map(|&index| paths[index].reach).fold(part.reach, u64::max);
            }
            let is_leaf = child.iter().flat_map(|&index| &paths[index].children).all(|&inner| !self.has_values[inner]);
            let scalar = is_leaf.then_some(Scalar::String);
            let id =
                self.add_field(parent, Field { scalar, is_array, is_kept_when_nil: true, ..Field::called(&path.name) });
            let holder = &mut self.layout.fields[parent];
            (if path.is_attribute { &mut holder.attributes } else { &mut holder.elements }).add(&path.name, id);
            if is_leaf {
                self.add_column(part, &child, fields, id, &name);
            } else {
                fields.push(id);
                self.add_inside(part, &child, fields, &name, is_ancestor);
                fields.pop();
            }
        }
    }

    fn add_field(&mut self, parent: FieldId, field: Field) -> FieldId {
        let (id, holder) = (self.layout.fields.len(), &mut self.layout.fields[parent]);
        let field = Field { schema: holder.schema, parent: Some(parent), slot: holder.children.len(), ..field };
        holder.children.push(id);
        self.layout.fields.push(field);
        id
    }

    fn add_column(&mut self, part: &mut Part, group: &[usize], outer: &[FieldId], field: FieldId, wish: &str) {
        let fields: Vec<_> = outer[1..].iter().copied().chain([field]).collect();
        let mut names = [wish.to_owned()].into_iter().chain((2..).map(|number| format!("{wish}_{number}")));
        let name = names.find(|name| self.taken.insert(name.to_lowercase())).unwrap_or_default();
        let spelling = group.iter().map(|&index| self.paths[index].spelling).fold(Spelling::Unknown, Spelling::join);
        let is_array = fields.iter().any(|&id| self.layout[id].is_array);
        part.columns.push(Column::new(self.table.columns.len(), &name, fields, is_array, spelling));
        self.table.columns.push(name);
    }
}
