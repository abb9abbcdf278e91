//! What a finding says, and where.

use xmlproof_diagnostics::{Severity, Verdict};
use xmlproof_schematron::CheckOptions;

use crate::{Rules, rule};

const ORDER: &str =
    r#"<order><total currency="EURO">6.00</total><line>2</line><line>3</line><note>é</note><old/></order>"#;

#[test]
fn the_narrowest_place_and_the_compared_values_are_given() {
    for (test, marked, help) in [
        ("xs:decimal(total) = sum(line)", "6.00", "`xs:decimal(total)` is `6` and `sum(line)` is `5`"),
        ("(paid and paid = total) or (not(paid) and total = 5)", "6.00", "`total` is `6.00`"),
        ("contains(' EUR USD ', concat(' ', total/@currency, ' '))", "EURO", "`@currency` is `EURO`"),
        ("every $line in line satisfies $line &lt; 3", "3", "`$line` is `3`"),
        ("matches(note, '^[a-z]+$')", "é", "`note` is `é`"),
        ("not(old)", "<old/>", ""),
        ("count(line) = 1", "<order>", "`count(line)` is `2`"),
        ("exists(id)", "<order>", ""),
    ] {
        let found = Rules::of(&rule("order", &format!(r#"<assert id="R-1" test="{test}">wrong</assert>"#)))
            .check(ORDER)
            .remove(0);
        assert_eq!(
            (&ORDER[found.location.range.span().indices()], found.help.as_deref().unwrap_or("")),
            (marked, help),
            "{test}"
        );
        assert_eq!((found.rule.as_deref(), &*found.schema_location.unwrap().file), (Some("R-1"), "rules/main.sch"));
    }
}

#[test]
fn a_warning_leaves_the_document_valid() {
    let rules = Rules::of(&rule("order", r#"<assert test="0" flag="warning"/><report test="1" role="INFO"/>"#));
    let found = rules.run(ORDER, None, CheckOptions::default()).diagnostics;
    assert_eq!(
        found.kept.iter().map(|one| (one.severity, &*one.message)).collect::<Vec<_>>(),
        [(Severity::Warning, "`0` does not hold"), (Severity::Warning, "`1` holds")]
    );
    assert!(found.is_valid());
}

#[test]
fn an_assertion_that_raises_an_error_hides_no_other() {
    let broken = r#"<assert id="date" test="xs:date(note)"/>"#;
    let found = Rules::of(&rule("order", &format!(r#"{broken}<assert test="id">no id</assert>"#))).check(ORDER);
    assert_eq!(found.iter().map(|one| &*one.code).collect::<Vec<_>>(), ["rule-not-checked", "rule-failed"]);
    assert!(found[0].message.contains("`date`") && found[0].message.ends_with("(FORG0001)"));
    assert_eq!(
        Verdict::of(&Rules::of(&rule("order", broken)).run(ORDER, None, CheckOptions::default()).diagnostics),
        Verdict::CouldNotCheck
    );
}

#[test]
fn rules_for_another_vocabulary_check_nothing() {
    let rules = Rules::of(
        &(r#"<ns prefix="o" uri="urn:o"/>"#.to_owned() + &rule("o:order", "") + &rule("*", r#"<assert test="1"/>"#)),
    );
    let outcome = rules.run(ORDER, None, CheckOptions::default());
    assert_eq!((Verdict::of(&outcome.diagnostics), outcome.applied.len()), (Verdict::CouldNotCheck, 0));
}

#[test]
fn a_name_that_lacks_its_prefix_is_pointed_out() {
    let found = Rules::of(&rule("order", r#"<assert test="id"/>"#)).check("<order xmlns='urn:o'/>");
    assert_eq!(found.iter().map(|one| &*one.code).collect::<Vec<_>>(), ["unprefixed-name", "no-rule-applied"]);
    assert_eq!(found[0].help.as_deref(), Some(r#"add <ns prefix="p" uri="urn:o"/> to the rules, and write `p:order`"#));
}

#[test]
fn svrl_has_every_finding_however_few_are_kept() {
    let rules = Rules::of(
        r#"<title>T</title><pattern id="p"><rule context="line"><assert id="a" flag="fatal" test=". &gt; 9" diagnostics="d">low &amp; <emph>wrong</emph></assert></rule></pattern>
           <diagnostics><diagnostic id="d">is <value-of select="."/></diagnostic></diagnostics>"#,
    );
    let outcome = rules.run(ORDER, None, CheckOptions { max_errors: 1, svrl: true, ..Default::default() });
    assert_eq!((outcome.diagnostics.kept.len(), outcome.diagnostics.error_count), (1, 2));
    assert_eq!(outcome.diagnostics.kept[0].help.as_deref(), Some("is 2; `.` is `2`"));
    let svrl = outcome.svrl.unwrap();
    assert!(xmlproof_xml::check("report.svrl", &*svrl).is_valid());
    assert!(
        svrl.ends_with(
            r#"
  <svrl:fired-rule context="line"/>
  <svrl:failed-assert id="a" flag="fatal" location="/Q{}order[1]/Q{}line[2]" test=". &gt; 9">
    <svrl:diagnostic-reference diagnostic="d">
      <svrl:text>is 3</svrl:text>
    </svrl:diagnostic-reference>
    <svrl:text>low &amp; wrong</svrl:text>
  </svrl:failed-assert>
</svrl:schematron-output>
"#
        ),
        "{svrl}"
    );
}

#[test]
fn the_attributes_of_a_context_are_not_marked() {
    let xml = "<order xmlns:a='urn:a'\n  id='1'><line/></order>";
    let found = Rules::of(&rule("order", "<assert test='total'>wrong</assert>")).check(xml).remove(0);
    assert_eq!(&xml[found.location.range.span().indices()], "<order");
}
