<?xml version="1.0" encoding="UTF-8"?>
<order version="1">
  <order_id>ORD-1003</order_id>
  <placed_at>2026-09-03T12:00:00</placed_at>
  <status>shiped</status>
  <line_item>
    <sku>ABC-1</sku>
    <price currency="EUR">49.95</price>
  </line_item>
  <line_item>
    <sku>KLM-3</sku>
    <price currency="EUR">7.80</price>
  </line_item>
</order>
