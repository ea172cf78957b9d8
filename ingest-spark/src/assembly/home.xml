<?xml version="1.0" encoding="UTF-8"?>
<!-- ingest-cli's installed layout, with Spark's jars and JVM options, in target/feedberg. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>home</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>src/main/dist</directory>
      <outputDirectory>.</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>../ingest-cli/src/main/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
  </fileSets>
  <files>
    <file>
      <source>../ingest-cli/src/main/dist/lib/make-cache</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/${project.build.finalName}.jar</source>
      <outputDirectory>lib</outputDirectory>
      <destName>feedberg.jar</destName>
    </file>
  </files>
</assembly>
