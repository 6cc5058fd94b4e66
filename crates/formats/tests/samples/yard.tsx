<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="yard" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="going" value="Forest"/></properties></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0" width="8" height="16"/></objectgroup></tile>
</tileset>
