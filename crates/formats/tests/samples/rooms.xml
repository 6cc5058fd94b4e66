<rts.PhysicalGameState width="5" height="3">
  <terrain>001000000000100</terrain>
  <units>
    <rts.units.Unit type="Resource" ID="1" player="-1" x="0" y="0" resources="25" hitpoints="1"/>
    <rts.units.Unit type="Worker" ID="2" player="0" x="0" y="2" resources="0" hitpoints="1"/>
    <rts.units.Unit type="Base" ID="3" player="0" x="1" y="1" resources="0" hitpoints="10"/>
    <rts.units.Unit type="Worker" ID="4" player="1" x="4" y="2" resources="0" hitpoints="1"/>
  </units>
</rts.PhysicalGameState>
