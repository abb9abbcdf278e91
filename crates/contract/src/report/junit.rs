//! The report as JUnit XML, which CI servers show as test results.

use super::{Category, Check, ENGINE, Outcome, Report};
use crate::xml_out::XmlOut;

impl Report {
    /// The report as one JUnit `testsuite`.
    pub fn to_junit(&self) -> String {
        let total = |results: &[Outcome]| {
            self.checks.iter().filter(|check| results.contains(&check.result)).count().to_string()
        };
        let mut xml = XmlOut::new();
        xml.start(
            "testsuite",
            &[
                ("id", Some(&self.started.uuid(0))),
                ("name", Some(self.contract_id.as_deref().unwrap_or("Data Contract"))),
                ("tests", Some(&self.checks.len().to_string())),
                ("errors", Some(&total(&[Outcome::Error]))),
                ("failures", Some(&total(&[Outcome::Failed]))),
                ("skipped", Some(&total(&[Outcome::Warning, Outcome::Skipped, Outcome::Unknown]))),
                ("timestamp", Some(self.started.to_string().trim_end_matches('Z'))),
                ("time", Some(&self.seconds())),
            ],
        );
        xml.start("properties", &[]);
        let properties = [
            ("dataContractId", &self.contract_id),
            ("dataContractVersion", &self.contract_version),
            ("dataProductId", &self.data_product),
            ("server", &self.server),
        ];
        for (name, value) in properties.into_iter().filter(|(_, value)| value.is_some()) {
            xml.leaf("property", &[("name", Some(name)), ("value", value.as_deref())], "");
        }
        xml.end();
        self.checks.iter().for_each(|check| write_case(&mut xml, check));
        let logs: String =
            self.logs.iter().map(|log| format!("{} {}: {}\n", log.timestamp, log.level, log.message)).collect();
        xml.leaf("system-out", &[], &logs);
        xml.finish()
    }
}

fn write_case(xml: &mut XmlOut, check: &Check) {
    let class = match (&check.model, &check.field) {
        (Some(model), Some(field)) => format!("{model}.{field}"),
        (Some(model), None) => model.clone(),
        (None, _) => "general".into(),
    };
    xml.start("testcase", &[("classname", Some(&class)), ("name", Some(check.key.as_ref().unwrap_or(&check.name)))]);
    let attributes =
        [("message", check.reason.as_deref()), ("type", Some(check.category.map_or("General", Category::name)))];
    match check.result {
        Outcome::Error => xml.leaf("error", &attributes, &details(check)),
        Outcome::Failed => xml.leaf("failure", &attributes, &details(check)),
        Outcome::Warning => xml.leaf("skipped", &attributes, &details(check)),
        Outcome::Skipped | Outcome::Unknown => xml.leaf("skipped", &attributes, ""),
        Outcome::Passed => {}
    }
    xml.end();
}

fn details(check: &Check) -> String {
    let offenders: String = check.offenders.iter().map(|offender| format!("At: {offender}\n")).collect();
    format!(
        "Name: {}\nEngine: {ENGINE}\nImplementation:\n{}\n\nResult: {}\nReason: {}\n{offenders}Diagnostics:\n{}",
        check.name,
        check.implementation.as_deref().unwrap_or_default(),
        check.result.name(),
        check.reason.as_deref().unwrap_or_default(),
        check.diagnostics.to_yaml(),
    )
}
