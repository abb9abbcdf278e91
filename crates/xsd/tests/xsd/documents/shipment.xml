<s:shipment xmlns:s="urn:example:shipment">
  <s:reference>SH-00417</s:reference>
  <s:booked>2027-03-01T08:30:00Z</s:booked>
  <s:remark>Keep dry 🌂</s:remark>
  <s:sender>
    <s:name>Example Glassworks</s:name>
    <s:street>Kiln Lane 4</s:street>
    <s:postcode>4020</s:postcode>
    <s:country>Österreich</s:country>
    <s:phone>5550100</s:phone>
  </s:sender>
  <s:receiver>
    <s:name>Example Stores</s:name>
    <s:country>Danmark</s:country>
    <s:site>https://example.com/goods-in</s:site>
  </s:receiver>
  <s:road hours="3"><s:stop>Linz</s:stop><s:stop>Passau</s:stop></s:road>
  <s:rail hours="14"><s:stop>Passau</s:stop><s:stop>Hamburg</s:stop><s:stop>Århus</s:stop></s:rail>
  <s:parcel label="p1" priority="2">
    <s:grams>1200</s:grams>
    <s:fragile>true</s:fragile>
    <s:size>30 20 20</s:size>
  </s:parcel>
  <s:charge currency="EUR">14.50</s:charge>
  <s:parcel label="p2">
    <s:size>10 10 5</s:size>
    <s:grams>300</s:grams>
  </s:parcel>
  <s:charge currency="EUR">6.00</s:charge>
  <s:insured>false</s:insured>
  <s:total currency="EUR">20.50</s:total>
</s:shipment>
