//! The XSLT that rule sets embed.

use crate::{Rules, rule};

pub const DECLARATIONS: &str = r##"
<xsl:key name="k" match="a" use="@n"/>
<xsl:decimal-format name="de" decimal-separator="," grouping-separator="."/>
<xsl:function name="u:digits" as="xs:integer">
  <xsl:param name="text" as="xs:string"/>
  <xsl:choose>
    <xsl:when test="$text = ''">0</xsl:when>
    <xsl:otherwise><xsl:sequence select="xs:integer(substring($text, 1, 1)) + u:digits(substring($text, 2))"/></xsl:otherwise>
  </xsl:choose>
</xsl:function>
<xsl:function name="u:same" as="xs:boolean"><xsl:param name="a"/><xsl:param name="b"/><xsl:value-of select="$a = $b"/></xsl:function>
<xsl:function name="u:words">
  <xsl:param name="text"/>
  <xsl:variable name="list">
    <xsl:analyze-string select="$text" regex="(\w)\w{{0,}}">
      <xsl:matching-substring><w xmlns="" first="{regex-group(1)}"><xsl:value-of select="."/></w></xsl:matching-substring>
    </xsl:analyze-string>
  </xsl:variable>
  <xsl:for-each select="$list/w"><xsl:sort select="@first" order="descending"/><xsl:value-of select="."/><xsl:text>;</xsl:text></xsl:for-each>
</xsl:function>
<xsl:function name="u:groups">
  <xsl:param name="root"/>
  <xsl:for-each-group select="$root/a" group-by="@n"><xsl:sequence select="current-grouping-key() || ':' || count(current-group())"/></xsl:for-each-group>
</xsl:function>
<xsl:function name="u:strip"><xsl:param name="node"/><xsl:apply-templates select="$node" mode="m"/></xsl:function>
<xsl:template match="*" mode="m"><xsl:copy><xsl:apply-templates mode="#current"/></xsl:copy></xsl:template>
<xsl:template match="a[@n = 7]" mode="m"><xsl:call-template name="mark"><xsl:with-param name="with" select="@n"/></xsl:call-template></xsl:template>
<xsl:template name="mark"><xsl:param name="with"/><xsl:param name="end" select="'!'"/><xsl:value-of select="$with, $end" separator=""/></xsl:template>
"##;

#[test]
fn functions_keys_and_templates_give_what_xslt_gives() {
    for (select, expected) in [
        ("u:digits('1234')", "10"),
        ("if (u:same(1, 2)) then 'yes' else 'no'", "no"),
        ("u:words('bee ant cat')", "cat;bee;ant;"),
        ("u:groups(.)", "12:2 7:1"),
        ("u:strip(.) ! (string(), count(a))", "x7!z 2"),
        ("key('k', '12'), count(key('k', ('7', '12', '7')))", "x z 3"),
        ("a[@n = current()/a[2]/@n]", "y"),
        ("format-number(1234.5, '#.##0,00', 'de')", "1.234,50"),
        (
            "generate-id(a[1]) = generate-id(a[2]), function-available('u:same'), function-available('serialize')",
            "false true false",
        ),
    ] {
        let rules = Rules::of(
            &(rule("r", &format!(r#"<report test="1"><value-of select="{select}"/></report>"#)) + DECLARATIONS),
        );
        assert_eq!(rules.messages("<r><a n='12'>x</a><a n='7'>y</a><a n='12'>z</a></r>"), [expected], "{select}");
    }
}

#[test]
fn what_is_not_supported_stops_only_what_needs_it() {
    let content = r#"<assert test="u:f()"/><assert test="Q{java:Check}digit(.)"/><assert test="unparsed-text('a')"/><assert test="b">no b</assert>"#;
    let rules = Rules::of(&(rule("a", content) + r#"<xsl:function name="u:f"><xsl:number/></xsl:function>"#));
    assert_eq!(rules.compile(None).diagnostics.kept.len(), 3);
    let codes: Vec<_> = rules.check("<a/>").into_iter().map(|one| one.code).collect();
    assert_eq!(codes, ["rule-not-checked", "rule-not-checked", "rule-not-checked", "rule-failed"]);
}
