* Substituting a column leaves a row with one coefficient of 1e-12. SCIP and HiGHS give 103.74604161235.
NAME          model
OBJSENSE
  MAX
ROWS
 N  Obj 
 L  c1 
 E  c2 
 L  c3 
 G  c4 
 G  c5 
 G  c6 
 L  c7 
 L  c8 
 L  c9 
 L  c10 
 L  c11 
 E  c12 
 L  c13 
 L  c14 
COLUMNS
    INTSTART  'MARKER'                            'INTORG'                           
    x1        Obj                        -31.102 
    x2        c3                              29  c2                               1 
    x2        Obj                          9.436  c14                              2 
    x5        c11                          -3.48  c3                              -1 
    x5        Obj                         -4.465 
    x6        c4                              23  c14                              9 
    x6        c3                              16  Obj                        -16.811 
    x7        Obj                         20.136  c13                             20 
    x8        Obj                         -4.162  c5                               1 
    x8        c6                               8 
    x9        Obj                         -6.787  c5                               1 
    x9        c4                              -6 
    x10       c7                              -1  c3                               4 
    x10       Obj                         14.844  c13                             10 
    x11       Obj                        -10.691 
    x12       c7                               1  c2                               1 
    x12       Obj                         -6.789  c5                              -1 
    x13       c13                              8  c5                               1 
    x13       c4                              14  Obj                        -13.117 
    x14       Obj                         14.979  c14                             20 
    x14       c10                          -2.26 
    x15       c8                           24.28  Obj                        -14.549 
    x15       c5                              -1 
    x16       c2                               1  Obj                        -19.633 
    x16       c1                          -10000 
    x18       c12                              1  c11                          21.16 
    x18       c9                               1  c4                              -5 
    x18       c7                               1  Obj                          7.023 
    x19       Obj                         12.903  c8                           25.02 
    x20       c6                              18  c11                           36.7 
    x20       Obj                         -4.821  c8                           26.74 
    x20       c12                              1 
    x21       c11                          15.56  Obj                         -1.066 
    x21       c8                           29.88  c2                               1 
    x21       c3                              22  c10                          12.05 
    x22       c12                              1  c2                               1 
    x22       Obj                          7.374 
    x23       Obj                         -2.926 
    x24       Obj                          1.964  c4                              -6 
    x24       c2                               1  c13                             23 
    x25       Obj                          2.613  c5                              -1 
    x26       Obj                          5.711  c5                              -1 
    x27       Obj                          3.061 
    x28       c5                              -1  Obj                         -6.772 
    x28       c7                              -1 
    x29       c5                               1  c4                              -3 
    x29       c13                              1  Obj                          10.44 
    x29       c9                              -1 
    x30       Obj                         15.541  c10                          34.85 
    x30       c3                              10  c14                             -3 
    x30       c11                           7.58 
    x31       c12                             -1  Obj                        -13.601 
    x32       c12                              1  Obj                         -0.622 
    x32       c2                               1 
    x33       Obj                         -0.189  c13                              2 
    x33       c2                               1  c9                               1 
    INTEND    'MARKER'                            'INTEND'                           
    x3        Obj                          7.621  c6                              23 
    x3        c11                          34.98 
    x4        c3                               5  c9                              -1 
    x4        Obj                         11.772 
    x17       Obj                          7.697  c12                             -1 
    x17       c1                               1  c13                             12 
    x17       c4                              -8 
RHS
    RHS       c1                               0  c2                               0 
    RHS       c3                           -54.1  c4                           -2.36 
    RHS       c5                             -14  c6                          -23.09 
    RHS       c7                               4  c8                          -91.24 
    RHS       c9                            3.42  c10                          -47.2 
    RHS       c11                       -59.7734  c12                          -4.17 
    RHS       c13                          78.04  c14                             12 
BOUNDS
 BV Bound     x1                                 
 BV Bound     x5                                 
 BV Bound     x6                                 
 BV Bound     x7                                 
 BV Bound     x9                                 
 BV Bound     x10                                
 BV Bound     x11                                
 BV Bound     x12                                
 BV Bound     x13                                
 BV Bound     x14                                
 BV Bound     x15                                
 BV Bound     x16                                
 BV Bound     x19                                
 BV Bound     x22                                
 BV Bound     x24                                
 BV Bound     x25                                
 BV Bound     x27                                
 BV Bound     x28                                
 BV Bound     x29                                
 BV Bound     x30                                
 BV Bound     x31                                
 BV Bound     x32                                
 BV Bound     x33                                
 UP Bound     x20                            100 
 LO Bound     x21                             -4 
 UP Bound     x21                            100 
 LO Bound     x8                              -7 
 UP Bound     x8                               3 
 LO Bound     x23                             -8 
 UP Bound     x23                            100 
 UP Bound     x18                              3 
 UP Bound     x2                               3 
 UP Bound     x26                              3 
 UP Bound     x4                              10 
 UP Bound     x17                            100 
 UP Bound     x3                             100 
ENDATA