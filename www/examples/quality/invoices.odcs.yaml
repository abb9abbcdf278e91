apiVersion: v3.2.0
kind: DataContract
id: invoices
version: 1.0.0
status: active
servers:
- server: local
  type: local
  path: invoices.xml
  format: xml
schema:
- name: invoice
  quality:
  - type: sql
    description: Each total is the sum of its lines
    query: |
      SELECT count(*) FROM invoice
      WHERE abs(total - list_sum([item.quantity * item.price FOR item IN line])) > 0.005
    mustBe: 0
  - type: sql
    description: Payment is due within 30 days
    query: SELECT max(due - issued) FROM invoice
    mustBeLessOrEqualTo: 30
  properties:
  - { name: number, logicalType: string, primaryKey: true }
  - { name: issued, logicalType: date, required: true }
  - { name: due, logicalType: date, required: true }
  - name: contact
    logicalType: string
    logicalTypeOptions: { format: email }
    quality:
    - { metric: nullValues, unit: percent, mustBeLessThan: 25, severity: warning }
  - { name: total, logicalType: number, required: true }
  - name: line
    logicalType: array
    required: true
    items:
      logicalType: object
      properties:
      - { name: sku, logicalType: string, unique: true }
      - { name: quantity, logicalType: integer, logicalTypeOptions: { minimum: 1 } }
      - { name: price, logicalType: number, logicalTypeOptions: { multipleOf: 0.01 } }
