<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rowtide</groupId>
    <artifactId>rowtide</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rowtide-cluster</artifactId>
  <description>The model of a Connect cluster that the command and the console share.</description>

  <dependencies>
    <!-- To plan, verify and clean up. Workers get the plugins from the zip. -->
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-source-connector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-smt</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-sink-connector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The command brings it, at the end of its class path. -->
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-lake</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>connect-api</artifactId>
      <version>${newest.kafka.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${newest.kafka.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.17</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson.version}</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
  </dependencies>
</project>
