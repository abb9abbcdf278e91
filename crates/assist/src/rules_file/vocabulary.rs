//! The elements of ISO Schematron: what each holds, and what it is for.

pub(super) struct Element {
    pub name: &'static str,
    /// Those that a new element gets, and then the others.
    pub usual_attributes: &'static str,
    pub other_attributes: &'static str,
    pub children: &'static str,
    pub has_text: bool,
    pub purpose: &'static str,
}

const fn holding(
    name: &'static str,
    attributes: [&'static str; 2],
    children: &'static str,
    purpose: &'static str,
) -> Element {
    Element {
        name,
        usual_attributes: attributes[0],
        other_attributes: attributes[1],
        children,
        has_text: false,
        purpose,
    }
}

const fn with_text(
    name: &'static str,
    attributes: [&'static str; 2],
    children: &'static str,
    purpose: &'static str,
) -> Element {
    Element { has_text: true, ..holding(name, attributes, children, purpose) }
}

const ASSERTION: [&str; 2] = ["id test", "flag role diagnostics properties subject see"];
const IN_MESSAGE: &str = "value-of name emph span";

#[rustfmt::skip]
const ELEMENTS: &[Element] = &[
    holding("schema", ["", "queryBinding defaultPhase id schemaVersion"], "pattern ns let phase title include diagnostics properties p", "A set of rules."),
    holding("pattern", ["", "id abstract is-a documents see"], "rule let param title include p", "A group of rules. For each node, only the first rule of the group that matches applies."),
    holding("rule", ["context", "id abstract flag role subject see"], "assert report let extends include p", "Checks each node that matches its context."),
    with_text("assert", ASSERTION, IN_MESSAGE, "A finding where its test is false."),
    with_text("report", ASSERTION, IN_MESSAGE, "A finding where its test is true."),
    holding("let", ["name value", "as"], "", "A variable."),
    holding("ns", ["prefix uri", ""], "", "Declares a prefix for the expressions."),
    holding("phase", ["id", "see"], "active let include p", "A choice of patterns that can run on its own."),
    holding("active", ["pattern", ""], "", "Adds a pattern to the phase."),
    holding("include", ["href", ""], "", "Stands for an element in another file."),
    holding("extends", ["rule", "href"], "", "Adds the assertions of an abstract rule."),
    holding("param", ["name value", ""], "", "Gives a parameter of the abstract pattern its text."),
    holding("value-of", ["select", ""], "", "Puts the value of an expression into the message."),
    holding("name", ["", "path"], "", "Puts the name of the context node into the message."),
    holding("diagnostics", ["", ""], "diagnostic include", "Further messages, which assertions name."),
    with_text("diagnostic", ["id", "role see"], IN_MESSAGE, "A further message, such as how to mend the mistake."),
    holding("properties", ["", ""], "property include", "Data for programs, which assertions name."),
    with_text("property", ["id", "role scheme"], IN_MESSAGE, "Data for a program that reads the report."),
    with_text("title", ["", ""], "", "A heading."),
    with_text("p", ["", "id class"], "emph span", "A paragraph for those who read the rules."),
    with_text("emph", ["", ""], "", "Stressed text."),
    with_text("span", ["class", ""], "", "Marked text."),
];

pub(super) fn element(name: &str) -> Option<&'static Element> {
    ELEMENTS.iter().find(|element| element.name == name)
}

/// Whether an attribute of this name holds XPath, in Schematron or in XSLT.
pub(super) fn holds_xpath(attribute: &str) -> bool {
    matches!(attribute, "test" | "context" | "select" | "value" | "path" | "subject" | "documents" | "match" | "use")
}

/// The usual values of an attribute.
pub(super) fn values(attribute: &str) -> &'static [&'static str] {
    match attribute {
        "queryBinding" => &["xslt2", "xslt3", "xslt", "xpath31", "xpath2", "xpath"],
        "flag" | "role" => &["fatal", "error", "warning", "information"],
        "abstract" => &["true", "false"],
        _ => &[],
    }
}

/// The element whose `id` an attribute names.
pub(super) fn target(attribute: &str) -> Option<&'static str> {
    Some(match attribute {
        "pattern" | "is-a" => "pattern",
        "rule" => "rule",
        "defaultPhase" => "phase",
        "diagnostics" => "diagnostic",
        "properties" => "property",
        _ => return None,
    })
}
