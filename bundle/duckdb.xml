<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>duckdb</id>
  <formats>
    <format>zip</format>
  </formats>
  <!-- The first zip's folder, so that the driver joins the plugin's jars. -->
  <baseDirectory>rowtide-connect-${project.version}</baseDirectory>

  <files>
    <file>
      <source>licenses/duckdb-MIT.txt</source>
      <outputDirectory>doc/third-party/duckdb_jdbc-${duckdb.version}</outputDirectory>
      <destName>LICENSE</destName>
    </file>
  </files>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <scope>provided</scope>
      <includes>
        <include>org.duckdb:duckdb_jdbc</include>
      </includes>
    </dependencySet>
  </dependencySets>
</assembly>
