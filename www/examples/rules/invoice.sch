<schema xmlns="http://purl.oclc.org/dsdl/schematron" queryBinding="xslt2">
  <title>Invoice rules</title>
  <ns prefix="inv" uri="urn:example:invoice"/>
  <ns prefix="party" uri="urn:example:party"/>

  <phase id="sums"><active pattern="amounts"/></phase>

  <pattern id="amounts">
    <rule context="inv:Invoice">
      <let name="lines"
           value="sum(inv:Line/(xs:decimal(inv:Quantity) * xs:decimal(inv:Price)))"/>
      <assert id="INV-01" test="xs:decimal(inv:Total) = $lines">
        The total must be the sum of the lines, <value-of select="$lines"/>.
      </assert>
    </rule>
    <rule context="inv:Price">
      <assert id="INV-02" test="@currency = /inv:Invoice/inv:Total/@currency">
        A price must be in the currency of the total.
      </assert>
    </rule>
  </pattern>

  <pattern id="parties">
    <rule context="inv:Buyer">
      <assert id="INV-03" flag="warning"
              test="party:VatId or party:Country = ../inv:Seller/party:Country">
        A buyer in another country should have a VAT number.
      </assert>
    </rule>
  </pattern>
</schema>
