<stock>
  <product sku="V-25" name="Ball valve, 25 mm"/>
  <product sku="V-40" name="Ball valve, 40 mm"/>
  <product sku="V-25" name="Gate valve, 25 mm"/>
  <shelf holds="V-25" count="120"/>
  <shelf holds="V-50" count="8"/>
</stock>
