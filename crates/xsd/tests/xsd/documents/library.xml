<library xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <opened>1961-05-02</opened>
  <item code="B-1">
    <title>Tide Tables</title>
    <year>1998</year>
    <language>en-GB</language>
    <summary>High and <em>very low</em> water, from page <page>12</page>.</summary>
    <shelf>4</shelf>
  </item>
  <item code="B-2">
    <title>Café Accounts</title>
    <year>2011</year>
    <shelf>9</shelf>
  </item>
  <item code="F-1" xsi:type="Film">
    <title>Harbour Cranes</title>
    <year>2020</year>
    <language>da</language>
    <shelf>2</shelf>
    <runs>PT1H12M</runs>
  </item>
  <item code="B-3">
    <title>Knots</title>
    <year>1974</year>
    <summary>Forty of them.</summary>
    <shelf>4</shelf>
  </item>
  <loan item="B-2">
    <from>2027-01-04</from>
    <until>2027-02-01</until>
    <renewals>1</renewals>
  </loan>
  <loan item="B-3">
    <from>2027-01-09</from>
    <until xsi:nil="true"/>
  </loan>
</library>
