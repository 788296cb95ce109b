<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rowtide</groupId>
    <artifactId>rowtide</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rowtide-console</artifactId>
  <description>The web console: its server and its pages.</description>

  <dependencies>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>7.3.0</version>
    </dependency>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-lake</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
