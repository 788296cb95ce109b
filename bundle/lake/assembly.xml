<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>lake</id>
  <formats>
    <format>zip</format>
  </formats>
  <!-- The plugin's folder: the sinks share its classes, and its budget of memory. -->
  <baseDirectory>rowtide-connect-${project.version}</baseDirectory>

  <!-- The licences of the libraries whose jars carry none. -->
  <files>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/parquet-common-1.17.1</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/parquet-format-structures-1.17.1</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/parquet-variant-1.17.1</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/aircompressor-2.0.3</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/RoaringBitmap-1.6.23</outputDirectory>
    </file>
    <file>
      <source>../../LICENSE</source>
      <outputDirectory>doc/third-party/failsafe-3.3.2</outputDirectory>
    </file>
    <file>
      <source>../licenses/jts-EDL.txt</source>
      <outputDirectory>doc/third-party/jts-core-1.20.0</outputDirectory>
      <destName>LICENSE</destName>
    </file>
    <file>
      <source>../licenses/reactive-streams-MIT-0.txt</source>
      <outputDirectory>doc/third-party/reactive-streams-1.0.4</outputDirectory>
      <destName>LICENSE</destName>
    </file>
  </files>

  <!-- The plugin's zip has Avro, but not the codecs that another writer's manifests may need. -->
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>org.apache.avro:avro</exclude>
      </excludes>
    </dependencySet>
    <dependencySet>
      <outputDirectory>doc/third-party/${artifact.artifactId}-${artifact.version}</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.rowtide:*</exclude>
        <exclude>org.apache.avro:avro</exclude>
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
