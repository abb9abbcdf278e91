//! The kinds of problem in rule files, and in the documents that they check.

xmlproof_diagnostics::codes! {
    RULE_FAILED = "rule-failed": "A Schematron `assert` does not hold. Its `rule` is the assertion's `id`.",
    RULE_REPORTED = "rule-reported": "A Schematron `report` holds. Its `rule` is the report's `id`.",
    RULE_NOT_CHECKED = "rule-not-checked" (prevents_check): "An assertion raised an error, or needs XSLT that is not supported. A warning if the error only kept a rule's context from matching.",
    NO_RULE_APPLIED = "no-rule-applied" (prevents_check): "The rules are not for this kind of document. A warning if some applied although they do not know its root.",
    INVALID_RULES = "invalid-rules" (prevents_check): "A rule file has a mistake, or a file that it names cannot be read.",
    SHADOWED_RULE = "shadowed-rule": "A rule never applies, because an earlier one in its pattern takes all of its nodes.",
    UNPREFIXED_NAME = "unprefixed-name": "A name in a rule has no prefix, and so cannot match the element of that name in a namespace.",
}
