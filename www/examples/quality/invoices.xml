<?xml version="1.0" encoding="UTF-8"?>
<invoices>
  <invoice number="INV-1" issued="2026-09-01" due="2026-10-01">
    <contact>billing@example.org</contact>
    <line sku="ABC-1" quantity="2" price="49.95"/>
    <line sku="KLM-3" quantity="1" price="7.80"/>
    <total>107.70</total>
  </invoice>
  <invoice number="INV-2" issued="2026-09-02" due="2026-09-16">
    <line sku="ABC-1" quantity="3" price="49.95"/>
    <total>99.90</total>
  </invoice>
  <invoice number="INV-2" issued="2026-09-03" due="2026-10-03">
    <contact>accounts@example.com</contact>
    <line sku="XYZ-9" quantity="10" price="1.25"/>
    <total>12.50</total>
  </invoice>
</invoices>
