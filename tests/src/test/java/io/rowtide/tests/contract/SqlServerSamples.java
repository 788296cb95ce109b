package io.rowtide.tests.contract;

/** The types of SQL Server. No value is over 64 kB, the most that a server captures by default. */
final class SqlServerSamples {
  private static final String FITTING =
      """
      bit | 0 | 1
      tinyint | 0 | 255
      smallint | -32768 | 32767
      int | -2147483648 | 2147483647
      bigint | -9223372036854775808 | 9223372036854775807
      decimal(12,2) | 0 | -9999999999.99 | 0.01
      numeric(38,0) | -99999999999999999999999999999999999999 | 1000000000
      money | 0.0001 | -922337203685477.5808 | 922337203685477.5807
      smallmoney | -214748.3648 | 214748.3647
      real | 0.1 | 16777215 | 1.2e-38 | -3.4e38
      float | 0.1 | 2.23e-308 | 1.7976931348623157e308 | -0.30000000000000004e0
      char(5) | '' | 'ab' | 'é'
      varchar(8000) | '' | 'NULL' | 'a  ' | 'a\\b "c" ''d''' | REPLICATE('é', 8000)
      varchar(max) | '' | REPLICATE(CAST('a' AS varchar(max)), 9000)
      nchar(4) | N'' | N'😀é'
      nvarchar(300) | N'' | N'a' + NCHAR(9) + NCHAR(10) + NCHAR(13) | REPLICATE(N'中', 300)
      nvarchar(max) | N'😀' | REPLICATE(CAST(N'中' AS nvarchar(max)), 9000)
      text | '' | 'é'
      ntext | N'' | N'😀'
      binary(3) | 0xAB0000 | 0x000000
      varbinary(300) | 0x | 0x00FF5C0A2700
      varbinary(max) | 0x80
      image | 0x00FF
      hierarchyid | '/' | '/1/2.5/'
      geometry | geometry::STGeomFromText('POINT(1 2)', 0)
      geography | geography::STGeomFromText('POINT(1 2)', 4326)
      uniqueidentifier | '00000000-0000-0000-0000-000000000000' | '123E4567-E89B-12D3-A456-426655440000'
      xml | N'<a b="é">c</a>'
      date | '0001-01-01' | '1582-10-10' | '2024-02-29' | '9999-12-31'
      time(0) | '00:00:00' | '23:59:59'
      time(7) | '00:00:00.0000001' | '23:59:59.9999999'
      smalldatetime | '1900-01-01T00:00:00' | '2079-06-06T23:59:00'
      datetime | '1753-01-01T00:00:00' | '2024-03-10T02:30:00.003' | '9999-12-31T23:59:59.997'
      datetime2(3) | '0001-01-01T00:00:00' | '1969-12-31T23:59:59.999'
      datetime2(7) | '0001-01-01T00:00:00.0000001' | '2024-03-10T02:30:00' | '9999-12-31T23:59:59.9999999'
      datetimeoffset(7) | '2024-01-01T00:00:00+00:00' | '2024-11-03T01:30:00.0000001-07:00' | '2024-01-01T00:00:00+14:00'
      """;

  private static final String BEYOND =
      """
      nvarchar(10) | N'a' + NCHAR(0) + N'b' | N'é'
      decimal(38,38) | 0.99999999999999999999999999999999999999
      """;

  static final TypeSamples SAMPLES = new TypeSamples("SET DATEFORMAT ymd", FITTING, BEYOND);

  private SqlServerSamples() {}
}
