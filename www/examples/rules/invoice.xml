<?xml version="1.0" encoding="UTF-8"?>
<inv:Invoice xmlns:inv="urn:example:invoice" xmlns:party="urn:example:party">
  <inv:Number>INV-2026-0043</inv:Number>
  <inv:Issued>2026-09-14</inv:Issued>
  <inv:Seller>
    <party:Name>Example Valves GmbH</party:Name>
    <party:Country>DE</party:Country>
    <party:VatId>DE123456789</party:VatId>
  </inv:Seller>
  <inv:Buyer>
    <party:Name>Example Pumps SARL</party:Name>
    <party:Country>FR</party:Country>
  </inv:Buyer>
  <inv:Line>
    <inv:Description>Ball valve, 25 mm</inv:Description>
    <inv:Quantity>12</inv:Quantity>
    <inv:Price currency="EUR">18.40</inv:Price>
  </inv:Line>
  <inv:Line>
    <inv:Description>Gasket, 25 mm</inv:Description>
    <inv:Quantity>25</inv:Quantity>
    <inv:Price currency="EUR">0.35</inv:Price>
  </inv:Line>
  <inv:Total currency="EUR">220.80</inv:Total>
</inv:Invoice>
