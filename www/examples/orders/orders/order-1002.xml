<?xml version="1.0" encoding="UTF-8"?>
<order version="1">
  <order_id>ORD-1002</order_id>
  <placed_at>2026-09-02T16:45:00</placed_at>
  <status>pending</status>
  <line_item>
    <sku>KLM-3</sku>
    <price currency="EUR">7.80</price>
  </line_item>
</order>
