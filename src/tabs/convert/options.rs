//! The toolbar of the Convert tab.

use xmlproof_protocol::Kind;
use xmlproof_protocol::convert::{Direction, Null, Settings};
use yew::prelude::*;

use crate::components::{Checkbox, SchemaPicker, Segmented, Select, TextField, Toolbar};
use crate::hooks::{Store, use_store};

#[derive(Properties, PartialEq)]
pub struct ConvertOptionsProps {
    /// Whether a schema decides what the fixed rules otherwise would.
    pub follows_schema: bool,
    /// The schema that was last used.
    pub used: Option<String>,
    /// The settings that turn the JSON on the screen into its XML again.
    pub way_back: Option<Settings>,
}

#[derive(Properties, PartialEq)]
pub struct CommonOptionsProps {
    pub used: Option<String>,
    #[prop_or_default]
    pub way_back: Option<Settings>,
}

/// The direction and the schema.
#[component]
pub fn CommonOptions(CommonOptionsProps { used, way_back }: &CommonOptionsProps) -> Html {
    let store = use_store();
    let (settings, has_schema) = (&store.view.options.convert.settings, store.shown(Kind::Schema).is_some());
    let directions = named([
        (Direction::ToXml, "JSON to XML"),
        (Direction::ToJson, "XML to JSON"),
        (Direction::ToTable, "XML to table"),
    ]);
    let way_back = way_back.clone();
    let switch = store.on(move |workspace, direction| {
        let settings = &mut workspace.view.options.convert.settings;
        let way_back = way_back.clone().filter(|way_back| way_back.direction == direction);
        *settings = way_back.unwrap_or_else(|| Settings { direction, ..settings.clone() });
    });
    html! {
        <>
            <Segmented<Direction> label="Direction" options={directions} value={settings.direction} onchange={switch} />
            <Checkbox label="Follow the XSD" checked={has_schema && !settings.ignore_schema} disabled={!has_schema}
                onchange={set(&store, |settings, follow: bool| settings.ignore_schema = !follow)} />
            <SchemaPicker input={settings.direction.input()} used={used.clone()} />
        </>
    }
}

/// The direction, and the options that apply to it.
#[component]
pub fn ConvertOptions(ConvertOptionsProps { follows_schema, used, way_back }: &ConvertOptionsProps) -> Html {
    let store = use_store();
    let settings = &store.view.options.convert.settings;
    let (is_to_xml, has_schema) = (settings.direction == Direction::ToXml, store.shown(Kind::Schema).is_some());
    let (two, four) = if is_to_xml { (Some(2), None) } else { (None, Some(4)) };
    let indent = [two, four, Some(0)].into_iter().find(|indent| *indent == settings.indent).flatten();
    html! {
        <Toolbar>
            <CommonOptions used={used.clone()} way_back={way_back.clone()} />
            <Select<Option<u8>> label="Indent" options={named([(two, "2"), (four, "4"), (Some(0), "None")])} value={indent}
                onchange={set(&store, |settings, indent| settings.indent = indent)} />
            if is_to_xml {
                <TextField label="Root" placeholder="automatic" value={settings.root.clone()}
                    onchange={set(&store, |settings, root| settings.root = root)} />
                <Select<bool> label="Output type" options={named([(false, "String"), (true, "File (base64)")])}
                    value={settings.file_output} onchange={set(&store, |settings, file| settings.file_output = file)} />
                <Checkbox label="Event" checked={settings.event}
                    onchange={set(&store, |settings, event| settings.event = event)} />
            }
            <div class="fixed-rules" hidden={*follows_schema && has_schema && !settings.ignore_schema}>
                if !is_to_xml {
                    <Checkbox label="Read <value> as array items" checked={settings.value_items}
                        onchange={set(&store, |settings, items| settings.value_items = items)} />
                } else {
                    <Select<bool> label="Arrays" options={named([(false, "Wrap in <value>"), (true, "Repeat")])}
                        value={settings.repeat_arrays} onchange={set(&store, |settings, repeat| settings.repeat_arrays = repeat)} />
                    <Select<Null> label="Null" options={named([(Null::Empty, "Empty"), (Null::Omit, "Omit"), (Null::Nil, "xsi:nil")])}
                        value={settings.null} onchange={set(&store, |settings, null| settings.null = null)} />
                    <Checkbox label="Allow ragged" checked={settings.allow_ragged}
                        onchange={set(&store, |settings, allow| settings.allow_ragged = allow)} />
                }
            </div>
        </Toolbar>
    }
}

pub fn named<T, const N: usize>(options: [(T, &'static str); N]) -> Vec<(T, AttrValue)> {
    options.into_iter().map(|(value, name)| (value, name.into())).collect()
}

pub fn set<T: 'static>(store: &Store, change: fn(&mut Settings, T)) -> Callback<T> {
    store.on(move |workspace, value| change(&mut workspace.view.options.convert.settings, value))
}
