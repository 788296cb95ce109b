<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>command</id>
  <formats>
    <format>zip</format>
  </formats>

  <files>
    <file>
      <source>src/main/bin/rowtide</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>../bundle/target/rowtide-connect-${project.version}.zip</source>
      <outputDirectory>plugin</outputDirectory>
    </file>
    <file>
      <source>src/main/resources/io/rowtide/cli/replication/replication.schema.json</source>
    </file>
    <file>
      <source>../LICENSE</source>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>kafka/target/kafka-${kafka.version}</directory>
      <outputDirectory>kafka</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../docs</directory>
      <outputDirectory>docs</outputDirectory>
    </fileSet>
    <!-- The manual links to these. -->
    <fileSet>
      <directory>..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>config-examples/**</include>
        <include>docker/**</include>
        <include>monitoring/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>../bundle/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <!-- MySQL's driver is under the GPL. -->
      <excludes>
        <exclude>com.mysql:mysql-connector-j</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
