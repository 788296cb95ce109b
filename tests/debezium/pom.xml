<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rowtide</groupId>
    <artifactId>rowtide</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>rowtide-debezium</artifactId>
  <packaging>pom</packaging>
  <description>Debezium, for the benchmark and DebeziumIT. Each module fills one folder of target/plugins.</description>

  <modules>
    <module>postgres</module>
    <module>mysql</module>
    <module>jdbc</module>
    <module>iceberg</module>
  </modules>

  <properties>
    <plugins.folder>plugins</plugins.folder>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <!-- A second copy of the worker's own jars clashes with them. -->
              <excludeGroupIds>org.apache.kafka,org.slf4j,com.fasterxml.jackson.core</excludeGroupIds>
              <outputDirectory>${project.basedir}/../target/${plugins.folder}/${project.artifactId}</outputDirectory>
              <!-- A new version replaces the old one. -->
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
