<?xml version="1.0" encoding="UTF-8"?>
<order version="1">
  <order_id>ORD-1001</order_id>
  <placed_at>2026-09-01T09:30:00</placed_at>
  <status>shipped</status>
  <line_item>
    <sku>ABC-1</sku>
    <price currency="EUR">49.95</price>
  </line_item>
  <line_item>
    <sku>XYZ-7</sku>
    <price currency="EUR">12.50</price>
  </line_item>
</order>
