//! The top level of a contract, and the small parts that every level shares.

use super::Version::{V3_0, V3_1, V3_2};
use super::walk::{Keys, Linter, anything, number, scalar, text, texts};
use super::{property, server};
use crate::codes::CONTRACT_BAD_VALUE;
use crate::model::{Property, custom};
use crate::yaml::{Node, Value};

pub(super) fn contract(linter: &mut Linter<'_>, node: &Node) {
    if !matches!(node.value, Value::Map(_)) {
        let error = linter.error(CONTRACT_BAD_VALUE, "this is not a data contract".into(), node.span);
        let help = "a contract is a YAML mapping that starts with `apiVersion: v3.2.0` and `kind: DataContract`";
        return linter.diagnostics.push(error.with_help(help));
    }
    if let Some(entry) = node.entry("dataContractSpecification") {
        let message = "this contract follows the older Data Contract Specification, not ODCS".into();
        let help = "convert it once with datacontract-cli: `datacontract export odcs`";
        return linter.diagnostics.push(linter.error(CONTRACT_BAD_VALUE, message, entry.key_span).with_help(help));
    }
    // To the standard a custom property may hold anything, but a test relies on this one.
    if let Some(types) = Property(node).custom(custom::TYPES) {
        linter.key = custom::TYPES;
        property::properties(linter, types);
    }
    let status = if linter.version < V3_2 { "status!" } else { "status" };
    linter.mapping(node, "a contract", |keys| {
        keys.allow("apiVersion!", |linter, node| {
            linter.word(node, "v3.2.0 v3.1.0 v3.0.2 v3.0.1 v3.0.0 v2.2.2 v2.2.1 v2.2.0")
        })
        .allow("kind!", |linter, node| linter.word(node, "DataContract"))
        .allow("id! version! name tenant dataProduct domain slaDefaultElement contractCreatedTs", text)
        .allow(status, text)
        .allow("description", description)
        .allow("servers", |linter, node| linter.list(node, server::server))
        .allow("schema", |linter, node| linter.list(node, property::schema))
        .allow("support", |linter, node| linter.list(node, support_channel))
        .allow("price", price)
        .allow("team", team)
        .allow("roles", roles)
        .allow("slaProperties", |linter, node| linter.list(node, service_level))
        .since(V3_2, "context", context)
        .annotations();
    });
}

impl Keys<'_, '_> {
    /// Tags, links to definitions, and custom properties.
    pub fn annotations(&mut self) -> &mut Self {
        self.allow("tags", texts)
            .allow("authoritativeDefinitions", definitions)
            .allow("customProperties", custom_properties)
    }

    /// The `id` that references to a part of a contract use.
    pub fn id(&mut self) -> &mut Self {
        self.since(V3_1, "id", |linter, node| {
            let what = if linter.version < V3_2 {
                "letters, digits, `_` and `-`"
            } else {
                "text without spaces or any of `.#/\\@!%&^`"
            };
            linter.expect(node.is_text() && is_id(linter, node.as_str().unwrap_or_default()), node, what);
        })
    }
}

pub(super) fn is_id(linter: &Linter<'_>, id: &str) -> bool {
    let is_allowed = |character: char| match linter.version {
        V3_0 | V3_1 => character.is_ascii_alphanumeric() || "_-".contains(character),
        V3_2 => !character.is_whitespace() && !".#/\\@!%&^".contains(character),
    };
    !id.is_empty() && id.chars().all(is_allowed)
}

pub(super) fn custom_properties(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| {
        let (property, value) = if linter.version == V3_0 { ("property", "value") } else { ("property!", "value!") };
        linter.mapping(node, "a custom property", |keys| {
            keys.allow(property, text).allow(value, anything).id().open_in_3_0();
            keys.since(V3_1, "description", text).since(V3_2, "vendor", text);
        });
    });
}

fn definitions(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| {
        linter.mapping(node, "a definition", |keys| {
            keys.allow("url! type!", text).id().since(V3_1, "description", text).open_in_3_0();
        });
    });
}

fn description(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a description", |keys| {
        keys.allow("usage purpose limitations", text).open();
        keys.allow("authoritativeDefinitions", definitions).allow("customProperties", custom_properties);
    });
}

pub(super) fn context(linter: &mut Linter<'_>, node: &Node) {
    fn statement(linter: &mut Linter<'_>, node: &Node) {
        linter.mapping(node, "a verified statement", |keys| _ = keys.allow("question! answer id", text).annotations());
    }
    fn constraint(linter: &mut Linter<'_>, node: &Node) {
        linter.mapping(node, "a constraint", |keys| _ = keys.allow("constraint! id", text).annotations());
    }
    if !node.is_text() {
        linter.mapping(node, "a context", |keys| {
            keys.allow("instructions", text)
                .allow("verifiedStatements", |linter, node| linter.list(node, statement))
                .allow("constraints", |linter, node| linter.list(node, constraint));
        });
    }
}

fn support_channel(linter: &mut Linter<'_>, node: &Node) {
    let url = if linter.version == V3_0 { "url!" } else { "url" };
    linter.mapping(node, "a support channel", |keys| {
        keys.allow("channel! description tool scope invitationUrl", text).allow(url, text).id().open_in_3_0();
        keys.since(V3_1, "customProperties", custom_properties);
    });
}

fn price(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a price", |keys| {
        keys.allow("priceAmount", number).allow("priceCurrency priceUnit", text).id().open_in_3_0();
    });
}

fn team(linter: &mut Linter<'_>, node: &Node) {
    if linter.version == V3_0 || matches!(node.value, Value::List(_)) {
        return members(linter, node);
    }
    linter.mapping(node, "a team", |keys| {
        _ = keys.allow("name description", text).allow("members", members).id().annotations()
    });
}

fn members(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| {
        let is_3_0 = linter.version == V3_0;
        linter.mapping(node, "a team member", |keys| {
            keys.allow(if is_3_0 { "username" } else { "username!" }, text)
                .allow("name description role dateIn dateOut replacedByUsername", text)
                .when(!is_3_0, "`apiVersion: v3.1.0`", |keys| _ = keys.id().annotations())
                .open_in_3_0();
        });
    });
}

pub(super) fn roles(linter: &mut Linter<'_>, node: &Node) {
    linter.list(node, |linter, node| {
        linter.mapping(node, "a role", |keys| {
            keys.allow("role! description access firstLevelApprovers secondLevelApprovers", text);
            keys.allow("customProperties", custom_properties).id().open_in_3_0();
        });
    });
}

fn service_level(linter: &mut Linter<'_>, node: &Node) {
    linter.mapping(node, "a service level", |keys| {
        keys.allow("property! unit element driver", text)
            .allow("value! valueExt", scalar)
            .id()
            .since(V3_1, "description scheduler schedule", text)
            .since(V3_2, "customProperties", custom_properties)
            .since(V3_2, "authoritativeDefinitions", definitions)
            .open_in_3_0();
    });
}
