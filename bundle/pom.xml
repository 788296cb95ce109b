<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.rowtide</groupId>
    <artifactId>rowtide</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>rowtide-bundle</artifactId>
  <packaging>pom</packaging>
  <description>The zip that unpacks into a worker's plugin.path.</description>

  <dependencies>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-source-connector</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-converter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.rowtide</groupId>
      <artifactId>rowtide-sink-connector</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>rowtide-connect-${project.version}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <descriptors>
                <descriptor>assembly.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
