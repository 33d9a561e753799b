<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="latchwork" tilewidth="16" tileheight="16" tilecount="112" columns="16">
 <image width="256" height="112" source="tiles-0a7b8eef0b.png" />
 <tile id="0" type="floor" />
 <tile id="1" type="floor" />
 <tile id="2" type="floor" />
 <tile id="3" type="floor" />
 <tile id="4" type="floor" />
 <tile id="5" type="floor" />
 <tile id="6" type="floor" />
 <tile id="7" type="floor" />
 <tile id="8" type="floor" />
 <tile id="9" type="floor" />
 <tile id="10" type="floor" />
 <tile id="11" type="floor" />
 <tile id="12" type="floor" />
 <tile id="13" type="floor" />
 <tile id="14" type="floor" />
 <tile id="15" type="floor" />
 <tile id="16" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="17" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="18" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="19" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="20" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="21" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="22" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="23" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="24" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="25" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="26" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="27" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="28" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="29" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="30" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="31" type="wall">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="32" type="floor" />
 <tile id="33" type="floor" />
 <tile id="34" type="floor" />
 <tile id="35" type="floor" />
 <tile id="36" type="floor" />
 <tile id="37" type="floor" />
 <tile id="38" type="floor" />
 <tile id="39" type="floor" />
 <tile id="40" type="floor" />
 <tile id="41" type="floor" />
 <tile id="42" type="floor" />
 <tile id="43" type="floor" />
 <tile id="44" type="floor" />
 <tile id="45" type="floor" />
 <tile id="46" type="floor" />
 <tile id="47" type="floor" />
 <tile id="48" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="49" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="50" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="51" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="52" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="53" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="54" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="55" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="56" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="57" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="58" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="59" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="60" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="61" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="62" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="63" type="ledge">
  <properties>
   <property name="way" value="north" />
  </properties>
 </tile>
 <tile id="64" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="65" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="66" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="67" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="68" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="69" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="70" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="71" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="72" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="73" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="74" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="75" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="76" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="77" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="78" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="79" type="ledge">
  <properties>
   <property name="way" value="east" />
  </properties>
 </tile>
 <tile id="80" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="81" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="82" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="83" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="84" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="85" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="86" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="87" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="88" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="89" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="90" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="91" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="92" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="93" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="94" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="95" type="ledge">
  <properties>
   <property name="way" value="south" />
  </properties>
 </tile>
 <tile id="96" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="97" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="98" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="99" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="100" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="101" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="102" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="103" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="104" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="105" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="106" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="107" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="108" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="109" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="110" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
 <tile id="111" type="ledge">
  <properties>
   <property name="way" value="west" />
  </properties>
 </tile>
</tileset>
