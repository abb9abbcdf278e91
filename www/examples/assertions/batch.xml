<batch total="150.40">
  <payment amount="100.10" booked="2026-09-01" settled="2026-09-03"/>
  <payment amount="50.20" booked="2026-09-02" settled="2026-09-02"/>
</batch>
