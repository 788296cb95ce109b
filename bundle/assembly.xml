<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugin</id>
  <formats>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>../LICENSE</source>
      <outputDirectory>doc</outputDirectory>
    </file>
    <!-- The licences of the libraries whose jars carry none. -->
    <file>
      <source>licenses/LGPL-2.1.txt</source>
      <outputDirectory>doc/third-party/mariadb-java-client-${mariadb.driver.version}</outputDirectory>
      <destName>LICENSE</destName>
    </file>
    <file>
      <source>licenses/mariadb-java-client-NOTICE.txt</source>
      <outputDirectory>doc/third-party/mariadb-java-client-${mariadb.driver.version}</outputDirectory>
      <destName>NOTICE</destName>
    </file>
    <file>
      <source>../LICENSE</source>
      <outputDirectory>doc/third-party/mysql-binlog-connector-java-${binlog.version}</outputDirectory>
    </file>
  </files>

  <dependencySets>
    <!-- What the worker supplies (Kafka, SLF4J, Jackson) has provided scope, and so stays out. -->
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
    </dependencySet>
    <!-- Each library's licences and notices, as its own jar carries them. -->
    <dependencySet>
      <outputDirectory>doc/third-party/${artifact.artifactId}-${artifact.version}</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.rowtide:*</exclude>
      </excludes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>**/*LICENSE*</include>
          <include>**/*NOTICE*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
